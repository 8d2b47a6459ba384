#include "traces/model/communicator_builder.hpp"

#include <algorithm>

#include <fmt/format.h>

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
  if (event.kind == Event::Kind::create) {
    calls_[rank].push_back({event.comm, event.creation, event.is_unfinished});
  }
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

/// Ranks agree on the order of the calls on one parent, but need not on that between parents.
void CommunicatorBuilder::build(Trace& trace) {
  trace.communicators = Communicators(trace.size());
  plan_opening_splits(trace);
  for (Rank rank = 0; rank < trace.size(); ++rank) {
    std::vector<Call> splits;
    for (const Creation& split : trace.ranks[rank].opening_splits) splits.push_back({0, split});
    std::vector<Call>& calls = calls_[rank];
    calls.insert(calls.begin(), splits.begin(), splits.end());
    trace.ranks[rank].joined.assign(calls.size(), CommId::none);
    for (std::size_t i = 0; i < calls.size(); ++i) {
      if (!calls[i].is_unfinished) by_parent_[{rank, calls[i].parent}].push_back(i);
    }
  }
  fresh_[CommId::world].resize(trace.size());
  while (!fresh_.empty()) create_from(trace, fresh_.begin()->first);
}

void CommunicatorBuilder::create_from(Trace& trace, CommId parent) {
  const std::vector<CommNumber> numbers = std::move(fresh_.extract(parent).mapped());
  std::vector<Member> members;
  for (Rank member = 0; member < std::ssize(numbers); ++member) {
    Member& entry = members.emplace_back(Member{trace.communicators[parent].to_world(member)});
    const auto calls = by_parent_.find({entry.rank, numbers[member]});
    if (calls != by_parent_.end()) entry.calls = calls->second;
  }
  const auto [fewest, most] =
      std::ranges::minmax(members, {}, [](const Member& member) { return member.calls.size(); });
  if (fewest.calls.size() < most.calls.size() && trace.is_complete()) reject_creation(most.rank);
  for (std::size_t nth = 0; nth < fewest.calls.size(); ++nth) create(trace, parent, members, nth);
}

void CommunicatorBuilder::create(Trace& trace, CommId parent, const std::vector<Member>& members,
                                 std::size_t nth) {
  const auto creation_by = [&](const Member& member) -> const Creation& {
    return calls_[member.rank][member.calls[nth]].creation;
  };
  std::vector<Membership> memberships;
  memberships.reserve(members.size());
  for (const Member& member : members) memberships.push_back(membership_of(creation_by(member)));
  const std::vector<CommId> joined = trace.communicators.create(parent, memberships);
  for (std::size_t i = 0; i < members.size(); ++i) {
    const Rank rank = members[i].rank;
    const Creation& creation = creation_by(members[i]);
    trace.ranks[rank].comms[creation.number] = joined[i];
    trace.ranks[rank].joined[members[i].calls[nth]] = joined[i];
    if (creation.is_window != creation_by(members.front()).is_window) reject_creation(rank);
    if (joined[i] == CommId::none) continue;
    const Communicator& made = trace.communicators[joined[i]];
    if (made.size() != creation.size || made.from_world(rank) != creation.rank) {
      reject_creation(rank);
    }
    std::vector<CommNumber>& numbers = fresh_[joined[i]];
    numbers.resize(made.size());
    numbers[creation.rank] = creation.number;
  }
}

}  // namespace tryst::trace
