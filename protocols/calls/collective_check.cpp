#include "protocols/calls/collective_check.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include <fmt/format.h>

#include "protocols/calls/call_names.hpp"
#include "sim/error.hpp"

namespace tryst {

void CollectiveCheck::add(CollectiveLog& log) {
  log.take_news([&](Callers& news) {
    changed_.push_back(CollectiveLog::key_of(news.context));
    Callers& all = open_[changed_.back()];
    all.context = news.context;
    all.count += news.count;
    all.compare(news.first);
    if (news.dissenter) all.compare(*news.dissenter);
    std::ranges::move(news.with_own_sizes, std::back_inserter(all.with_own_sizes));
  });
}

std::optional<EventError> CollectiveCheck::verdict() {
  std::optional<EventError> first;
  for (const std::uint64_t key : changed_) {
    const auto entry = open_.find(key);
    if (entry == open_.end()) continue;
    Callers& callers = entry->second;
    std::optional<EventError> error;
    if (callers.dissenter) {
      error = disagreement(callers.first, *callers.dissenter, *callers.dissenter);
    } else if (callers.count == communicators_[callers.context.comm].size()) {
      error = check_own_sizes(callers);
      open_.erase(entry);
    }
    if (error && (!first || error->precedes(*first))) first = error;
  }
  changed_.clear();
  return first;
}

std::optional<EventError> CollectiveCheck::check_own_sizes(Callers& callers) const {
  std::vector<Caller>& members = callers.with_own_sizes;
  const Communicator& comm = communicators_[callers.context.comm];
  std::ranges::sort(members, {},
                    [&](const Caller& caller) { return comm.from_world(caller.rank); });
  std::optional<EventError> error;
  for (std::size_t member = 0; member < members.size() && !error; ++member) {
    const CollectiveCall& call = *members[member].call;
    const auto compare = [&](std::size_t other, Bytes own) {
      const Bytes theirs = members[other].call->sizes[member];
      if (own == theirs || error) return;
      error = disagreement(
          members[other], members[member], *std::ranges::max_element(members, &Caller::precedes),
          fmt::format("; the block for rank {} has {} B in the first and {} B in the second",
                      members[member].rank, theirs.count(), own.count()));
    };
    if (call.kind != CollectiveKind::alltoallv) compare(call.root, call.sizes[member]);
    for (std::size_t source = 0; source < call.receive_sizes.size(); ++source) {
      compare(source, call.receive_sizes[source]);
    }
  }
  return error;
}

std::vector<std::string> CollectiveCheck::describe_unfinished(
    const std::function<std::uint32_t(Rank, CommId)>& calls_made) const {
  std::map<CommId, const Callers*> earliest;
  for (const auto& [key, callers] : open_) {
    const Callers*& known = earliest[callers.context.comm];
    if (!known || callers.context < known->context) known = &callers;
  }

  std::vector<std::string> warnings;
  for (const auto& [id, callers] : earliest) {
    const Communicator& comm = communicators_[id];
    Rank absent = 0;
    while (calls_made(comm.to_world(absent), id) >= callers->context.call) ++absent;
    warnings.push_back(fmt::format("{}: {}, but rank {} finishes without calling it",
                                   to_string(source_.where(callers->first.line)),
                                   describe(callers->first), comm.to_world(absent)));
  }
  std::ranges::sort(warnings);
  return warnings;
}

std::string CollectiveCheck::describe(const Caller& caller) const {
  return fmt::format("rank {} calls {} at {}", caller.rank,
                     caller.purpose.empty() ? describe_collective(*caller.call, caller.form)
                                            : std::string(caller.purpose),
                     to_string(source_.where(caller.line)));
}

EventError CollectiveCheck::disagreement(const Caller& first, const Caller& second,
                                         const Caller& when, const std::string& detail) const {
  const InputError error(source_.where(second.line),
                         fmt::format("the ranks disagree on a collective: {}, but {}{}",
                                     describe(first), describe(second), detail));
  return {when.time, when.node, std::make_exception_ptr(error)};
}

}  // namespace tryst
