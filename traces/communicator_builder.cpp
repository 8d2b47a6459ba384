#include "traces/communicator_builder.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "sim/error.hpp"

namespace tryst::trace {
namespace {

/// For a communicator that the rank never uses.
constexpr CommNumber no_number = -1;

[[noreturn]] void reject_creation(Rank rank) {
  throw InputError(
      fmt::format("rank {} creates a communicator or a window on which the others disagree", rank));
}

}  // namespace

Membership membership_of(const Creation& creation) {
  return {creation.size > 0 ? creation.color : -1, creation.rank};
}

void CommunicatorBuilder::note(Rank rank, const Event& event) {
  if (event.kind == Event::Kind::create) calls_[rank].push_back({event.comm, event.creation});
  if (event.kind != Event::Kind::declare) return;
  auto& numbers = declared_[{event.members, event.creation.color}];
  if (!numbers.try_emplace(rank, event.creation.number).second) {
    throw InputError("the communicator is declared already");
  }
}

/// Each goes into the first split in which none of its members is busy yet.
void CommunicatorBuilder::plan_opening_splits(Trace& trace) const {
  std::size_t splits = 0;
  for (const auto& [identity, numbers] : declared_) {
    const std::vector<Rank>& members = identity.first;
    std::size_t split = 0;
    for (const Rank member : members) {
      split = std::max(split, trace.ranks[member].opening_splits.size());
    }
    splits = std::max(splits, split + 1);
    for (Rank rank = 0; rank < std::ssize(members); ++rank) {
      const auto number = numbers.find(members[rank]);
      std::vector<Creation>& own = trace.ranks[members[rank]].opening_splits;
      own.resize(split, {.number = no_number});
      own.push_back({.number = number == numbers.end() ? no_number : number->second,
                     .size = static_cast<Rank>(members.size()),
                     .rank = rank,
                     .color = members.front()});
    }
  }
  for (RankSurvey& rank : trace.ranks) rank.opening_splits.resize(splits, {.number = no_number});
}

void CommunicatorBuilder::build(Trace& trace) {
  trace.communicators = Communicators(trace.size());
  plan_opening_splits(trace);
  for (Rank rank = 0; rank < trace.size(); ++rank) {
    std::vector<Call> calls;
    for (const Creation& split : trace.ranks[rank].opening_splits) calls.push_back({0, split});
    calls.insert(calls.end(), calls_[rank].begin(), calls_[rank].end());
    calls_[rank].assign(calls.rbegin(), calls.rend());
  }

  std::vector<Rank> moving(trace.size());
  std::iota(moving.rbegin(), moving.rend(), 0);
  std::map<CommId, Rank> arrived;
  while (!moving.empty()) {
    const Rank rank = moving.back();
    moving.pop_back();
    if (calls_[rank].empty()) continue;
    const CommId parent = trace.ranks[rank].comms.at(calls_[rank].back().parent);
    const Communicator& members = trace.communicators[parent];
    if (++arrived[parent] < members.size()) continue;
    arrived.erase(parent);
    create(trace, parent);
    for (Rank member = 0; member < members.size(); ++member) {
      moving.push_back(members.to_world(member));
    }
  }

  const auto stuck = std::ranges::find_if_not(calls_, &std::vector<Call>::empty);
  if (stuck != calls_.end() && trace.is_complete()) {
    reject_creation(static_cast<Rank>(stuck - calls_.begin()));
  }
}

void CommunicatorBuilder::create(Trace& trace, CommId parent) {
  const Communicator& members = trace.communicators[parent];
  std::vector<Membership> memberships;
  memberships.reserve(members.size());
  for (Rank member = 0; member < members.size(); ++member) {
    memberships.push_back(membership_of(calls_[members.to_world(member)].back().creation));
  }
  const std::vector<CommId> joined = trace.communicators.create(parent, memberships);
  const bool is_window = calls_[members.to_world(0)].back().creation.is_window;
  for (Rank member = 0; member < members.size(); ++member) {
    const Rank rank = members.to_world(member);
    const Creation creation = calls_[rank].back().creation;
    calls_[rank].pop_back();
    trace.ranks[rank].comms[creation.number] = joined[member];
    trace.ranks[rank].joined.push_back(joined[member]);
    if (creation.is_window != is_window) reject_creation(rank);
    if (joined[member] == CommId::none) continue;
    const Communicator& made = trace.communicators[joined[member]];
    if (made.size() != creation.size || made.from_world(rank) != creation.rank) {
      reject_creation(rank);
    }
  }
}

}  // namespace tryst::trace
