#include "programs/run/collective_data.hpp"

#include <fmt/format.h>

#include "sim/error.hpp"

namespace tryst::live {

void CollectiveData::enter(Rank rank, const op::Collective& call, std::uint8_t reduction,
                           HeldParcel data, std::uint32_t line) {
  const CollectiveKind kind = call.call->kind;
  if (kind == CollectiveKind::barrier) return;
  const Communicator& comm = communicators_[call.comm];
  const std::pair key(call.comm, calls_made_[{rank, call.comm}]++);
  std::shared_ptr<Meeting>& open = open_[key];
  if (!open)
    open =
        std::make_shared<Meeting>(rank, line, reduction, 0, std::vector<Contribution>(comm.size()));
  const std::shared_ptr<Meeting> meeting = open;
  if (++meeting->entered == comm.size()) open_.erase(key);
  if (reduction != meeting->reduction && reduction != 0 && meeting->reduction != 0) {
    throw InputError(
        source_.where(line),
        fmt::format("the ranks disagree on a collective: rank {} reduces by another operation than "
                    "rank {} at {}",
                    rank, meeting->first_rank, to_string(source_.where(meeting->first_line))));
  }

  const Rank member = comm.from_world(rank);
  Contribution& own = meeting->contributions[member];
  own.data = std::move(data);
  const bool is_divided = kind == CollectiveKind::alltoallv ||
                          kind == CollectiveKind::reduce_scatter ||
                          (kind == CollectiveKind::scatterv && member == call.call->root);
  if (is_divided) {
    for (std::int64_t end = 0; const Bytes size : call.call->sizes)
      own.ends.push_back(end += size.count());
  }
  callers_[{rank, call.request}] = {rank, member, call, meeting};
}

std::vector<HeldParcel> CollectiveData::leave(Rank rank, RequestSlot slot) {
  const auto caller = callers_.extract({rank, slot});
  if (!caller) return {};
  std::vector<HeldParcel> parts = share_of(caller.mapped());
  std::erase_if(parts, [](const Parcel& part) { return part.bytes == 0; });
  return parts;
}

std::vector<HeldParcel> CollectiveData::share_of(const Caller& caller) {
  using enum CollectiveKind;
  const CollectiveCall& call = *caller.call.call;
  const std::vector<Contribution>& all = caller.meeting->contributions;
  const bool is_root = caller.member == call.root;
  switch (call.kind) {
    case bcast:
      return {is_root ? HeldParcel() : all[call.root].data};
    case scatter:
    case scatterv:
      return {block_for(caller, all[call.root].data, call.root)};
    case gather:
    case gatherv:
    case reduce:
      return {is_root ? result_for(caller) : HeldParcel()};
    case reduce_scatter:
      // A rank that gets nothing need not have waited for the others.
      if (block_for(caller, all[caller.member].data, caller.member).bytes == 0) return {};
      return {block_for(caller, result_for(caller), caller.member)};
    case scan:
      return {prefix_for(caller, caller.member)};
    case exscan:
      return {caller.member == 0 ? HeldParcel() : prefix_for(caller, caller.member - 1)};
    case alltoall:
    case alltoallv: {
      std::vector<HeldParcel> blocks(all.size());
      for (Rank giver = 0; giver < std::ssize(all); ++giver)
        blocks[giver] = block_for(caller, all[giver].data, giver);
      return blocks;
    }
    default:
      return {result_for(caller)};
  }
}

HeldParcel CollectiveData::block_for(const Caller& caller, const HeldParcel& data, Rank giver) {
  const std::vector<std::int64_t>& ends = caller.meeting->contributions[giver].ends;
  const std::int64_t even = caller.call.call->size.count();
  if (ends.empty()) return data.held_part(caller.member * even, even);
  const std::int64_t start = caller.member == 0 ? 0 : ends[caller.member - 1];
  return data.held_part(start, ends[caller.member] - start);
}

HeldParcel CollectiveData::result_for(const Caller& caller) {
  Meeting& meeting = *caller.meeting;
  if (!meeting.results.empty()) return meeting.results.front();
  std::vector<Parcel> inputs;
  for (const Contribution& each : meeting.contributions) {
    if (each.data.bytes > 0) inputs.push_back(each.data);
  }
  if (inputs.empty()) return {};
  meeting.results.push_back(combine_(caller.rank, caller.call.request, std::move(inputs)));
  for (Contribution& each : meeting.contributions) each.data.hold.reset();
  return meeting.results.front();
}

HeldParcel CollectiveData::prefix_for(const Caller& caller, Rank last) {
  std::vector<HeldParcel>& known = caller.meeting->results;
  const std::int64_t bytes = caller.call.call->size.count();
  if (bytes == 0) return {};
  if (last < std::ssize(known)) return known[last];
  std::vector<Parcel> inputs;
  if (!known.empty()) inputs.push_back(known.back());
  std::int64_t step = std::ssize(inputs);
  for (auto next = std::ssize(known); next <= last; ++next)
    inputs.push_back(caller.meeting->contributions[next].data);
  const HeldParcel steps = combine_(caller.rank, caller.call.request, std::move(inputs));
  while (std::ssize(known) <= last) known.push_back(steps.held_part(bytes * step++, bytes));
  return known[last];
}

}  // namespace tryst::live
