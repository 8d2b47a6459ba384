#include "protocols/failures/agreements.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "sim/error.hpp"

namespace tryst {
namespace {

const PacketType vote_packet{.name = "vote", .subject = PacketType::Subject::failure};
const PacketType decision_packet{.name = "decision", .subject = PacketType::Subject::failure};

/// Takes the place of a sender's handle.
struct VoteWord {
  std::uint32_t acknowledged : 28;
  std::uint32_t purpose : 2;
  std::uint32_t is_decided : 1;
  std::uint32_t is_complete : 1;
};

const char* call_with(Agreements::Purpose purpose) {
  return purpose == Agreements::Purpose::agree ? "agree" : "shrink";
}

}  // namespace

Message Agreements::encode(Context context, std::uint32_t round, const Vote& vote) {
  const Decision decision = vote.decision.value_or(Decision{vote.flag});
  Message message;
  message.envelope = {.context = context, .tag = decision.flag};
  message.part = round;
  message.send = std::bit_cast<RequestId>(
      VoteWord{vote.acknowledged & ((1U << 28) - 1), static_cast<std::uint32_t>(vote.purpose) & 3U,
               vote.decision ? 1U : 0U, decision.is_complete ? 1U : 0U});
  message.receive = static_cast<RequestId>(decision.created);
  return message;
}

Agreements::Vote Agreements::decode(const Message& message) {
  const auto word = std::bit_cast<VoteWord>(message.send);
  Vote vote{static_cast<Purpose>(word.purpose), message.envelope.source, message.envelope.tag,
            word.acknowledged};
  if (word.is_decided != 0) {
    vote.decision = {vote.flag, word.is_complete != 0, static_cast<CommId>(message.receive)};
  }
  return vote;
}

Request& Agreements::join(Processor& processor, CommId comm, Purpose purpose, std::int32_t flag) {
  const Context context{comm, ++ranks_[processor.rank].joined[comm]};
  const std::size_t acknowledged =
      groups_.known_in(comm).size() - groups_.unacknowledged(comm, processor.rank).size();
  Request& request = requests_.create(processor, Request::Kind::agreement);
  Ballot& ballot = ballot_of(processor.rank, context);
  ballot.own = {purpose, processor.rank, flag, static_cast<std::uint32_t>(acknowledged)};
  ballot.request = request.id;
  vote_if_ready(processor, context);
  return request;
}

Agreements::Ballot& Agreements::ballot_of(Rank rank, Context context) {
  auto& ballots = ranks_[rank].ballots;
  auto entry = std::ranges::find(ballots, context, &std::pair<Context, Ballot>::first);
  if (entry == ballots.end()) entry = ballots.insert(entry, {context, {}});
  Ballot& ballot = entry->second;
  const auto round = static_cast<std::uint32_t>(groups_.known_in(context.comm).size());
  if (ballot.round != round) ballot = {ballot.own, ballot.request, round};
  return ballot;
}

void Agreements::read(Processor& processor, const Message& message, Time sent) {
  const Context context = message.envelope.context;
  Voter& voter = ranks_[processor.rank];
  const bool is_forgotten =
      context.call <= voter.joined[context.comm] &&
      std::ranges::count(voter.ballots, context, &std::pair<Context, Ballot>::first) == 0;
  if (is_forgotten || message.part != groups_.known_in(context.comm).size()) return;

  if (message.type_id == decision_packet.id) {
    pass_decision_down(processor, context, decode(message), sent);
  } else {
    ballot_of(processor.rank, context).children.push_back(decode(message));
    vote_if_ready(processor, context);
  }
}

void Agreements::resume(Processor& processor) {
  std::vector<Context> open;
  for (const auto& [context, ballot] : ranks_[processor.rank].ballots) open.push_back(context);
  for (const Context context : open) vote_if_ready(processor, context);
}

void Agreements::vote_if_ready(Processor& processor, Context context) {
  Ballot& ballot = ballot_of(processor.rank, context);
  const std::span<const Rank> tree = groups_.survivors_in(context.comm);
  const std::size_t place = place_of(processor.rank, context.comm);
  const std::size_t children =
      std::min((2 * place) + 3, tree.size()) - std::min((2 * place) + 1, tree.size());
  if (!ballot.own || ballot.children.size() < children || std::exchange(ballot.has_voted, true)) {
    return;
  }

  Vote vote = count_votes(processor, ballot);
  if (place > 0) {
    messenger_.send(processor, rank_at((place - 1) / 2, context.comm), vote_packet,
                    encode(context, ballot.round, vote));
    return;
  }
  if (!vote.decision) {
    const bool creates = vote.purpose == Purpose::make_communicator;
    vote.decision = {vote.flag, vote.acknowledged >= ballot.round,
                     creates ? factory_.subset(context.comm, tree) : CommId::none};
  }
  pass_decision_down(processor, context, vote, processor.clock);
}

Agreements::Vote Agreements::count_votes(const Processor& processor, const Ballot& ballot) const {
  Vote all = *ballot.own;
  for (const Vote& child : ballot.children) {
    if (child.purpose != all.purpose) {
      throw InputError(
          source_.where(processor.line),
          fmt::format("the ranks disagree on a collective: rank {} calls {}, but rank {} calls {}",
                      all.voter, call_with(all.purpose), child.voter, call_with(child.purpose)));
    }
    all.flag &= child.flag;
    all.acknowledged = std::min(all.acknowledged, child.acknowledged);
    if (child.decision) all.decision = child.decision;
  }
  return all;
}

/// All but the last hop was spent waiting for the others.
void Agreements::pass_decision_down(Processor& processor, Context context, const Vote& vote,
                                    Time decided) {
  Ballot& ballot = ballot_of(processor.rank, context);
  const std::size_t first = (2 * place_of(processor.rank, context.comm)) + 1;
  const std::size_t end = std::min(first + 2, groups_.survivors_in(context.comm).size());
  for (std::size_t child = first; child < end; ++child) {
    messenger_.send(processor, rank_at(child, context.comm), decision_packet,
                    encode(context, ballot.round, vote));
  }
  ballot.own->decision = vote.decision;
  if (ballot.request == no_id) return;

  requests_.complete(processor, requests_[std::exchange(ballot.request, no_id)], {decided});
  Voter& voter = ranks_[processor.rank];
  voter.last_decision = *vote.decision;
  // All have voted in this one, so they have decided the earlier ones.
  std::erase_if(voter.ballots, [&](const auto& entry) {
    return entry.first.comm == context.comm && entry.first.call < context.call;
  });
}

std::size_t Agreements::place_of(Rank rank, CommId comm) {
  const std::span<const Rank> tree = groups_.survivors_in(comm);
  return std::ranges::lower_bound(tree, factory_.communicators()[comm].from_world(rank)) -
         tree.begin();
}

Rank Agreements::rank_at(std::size_t place, CommId comm) {
  return factory_.communicators()[comm].to_world(groups_.survivors_in(comm)[place]);
}

void Agreements::list_undecided(const FailureDetector& detector,
                                std::set<Context>& undecided) const {
  for (const auto& [rank, voter] : ranks_) {
    if (detector.is_dead(rank)) continue;
    for (const auto& [context, ballot] : voter.ballots) {
      if (!ballot.own || !ballot.own->decision) undecided.insert(context);
    }
  }
}

void Agreements::forget_all_but(const std::set<Context>& undecided) {
  for (auto& [rank, voter] : ranks_) {
    std::erase_if(voter.ballots,
                  [&](const auto& entry) { return !undecided.contains(entry.first); });
  }
}

}  // namespace tryst
