#include "protocols/failures/agreements.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "protocols/failures/control.hpp"
#include "protocols/failures/failures.hpp"
#include "protocols/wire/turn.hpp"

namespace tryst {
namespace {

constexpr Packet vote_packet{.name = "vote", .on_read = [](Turn& turn) {
                               turn.engine().failures->agreements().read_vote(turn.agent(),
                                                                              turn.message());
                             }};

constexpr Packet decision_packet{.name = "decision", .on_read = [](Turn& turn) {
                                   turn.engine().failures->agreements().read_decision(
                                       turn.agent(), turn.message());
                                 }};

/// The places of the children of `place`, as a half-open range.
std::pair<std::size_t, std::size_t> children_in_tree(std::size_t place, std::size_t size) {
  return {std::min(2 * place + 1, size), std::min(2 * place + 3, size)};
}

const char* call_with(Agreements::Purpose purpose) {
  return purpose == Agreements::Purpose::agree ? "agree" : "shrink";
}

}  // namespace

Request& Agreements::join(Agent& agent, CommId comm, Purpose purpose, std::int32_t flag) {
  Agreement& agreement = next_for(agent, comm, purpose);
  Request& request = engine_.requests.create(agent, Request::Kind::agreement);
  Voter& voter = agreement.voter(agent);
  voter.request = request.id;
  voter.flag = flag;
  voter.acknowledged =
      casualties_.known_in(comm).size() - casualties_.unacknowledged(comm, agent.rank).size();
  voter.has_joined = true;
  vote_if_ready(agent, agreement);
  return request;
}

Agreements::Agreement& Agreements::next_for(const Agent& agent, CommId comm, Purpose purpose) {
  const Communicator& group = engine_.communicators[comm];
  auto& [ids, joined] = history_[comm];
  joined.resize(group.size());
  const std::size_t number = joined[group.from_world(agent.rank)]++;
  if (number == ids.size()) {
    const Tag id = ids.emplace_back(next_id_++);
    start_round(open_[id] = {id, &group, purpose, agent.rank, std::vector<Voter>(group.size())});
  }
  Agreement& agreement = open_.at(ids[number]);
  if (agreement.purpose != purpose) {
    throw InputError(
        engine_.at(agent.line),
        fmt::format("the ranks disagree on a collective: rank {} calls {}, but rank {} calls {}",
                    agreement.first_caller, call_with(agreement.purpose), agent.rank,
                    call_with(purpose)));
  }
  return agreement;
}

void Agreements::start_round(Agreement& agreement) const {
  ++agreement.round;
  agreement.tree.clear();
  for (Rank member = 0; member < agreement.comm->size(); ++member) {
    if (!casualties_.is_known_dead(agreement.comm->to_world(member))) {
      agreement.tree.push_back(member);
    }
  }
  agreement.undecided = 0;
  for (std::size_t place = 0; place < agreement.tree.size(); ++place) {
    Voter& voter = agreement.voters[agreement.tree[place]];
    const auto [first, last] = children_in_tree(place, agreement.tree.size());
    voter.place = place;
    voter.votes_missing = last - first;
    voter.has_voted = false;
    if (!voter.has_joined || voter.request != no_id) ++agreement.undecided;
  }
}

void Agreements::regroup() {
  for (auto& [id, agreement] : open_) {
    const std::size_t dead = casualties_.known_in(agreement.comm->id()).size();
    if (agreement.tree.size() + dead > agreement.voters.size()) start_round(agreement);
  }
  std::erase_if(open_, [](const auto& entry) { return entry.second.undecided == 0; });
}

void Agreements::resume(Agent& agent) {
  for (auto next = open_.begin(); next != open_.end();) {
    Agreement& agreement = (next++)->second;
    if (agreement.comm->contains(agent.rank)) vote_if_ready(agent, agreement);
  }
}

Agreements::Agreement* Agreements::subject_of(const Message& message) {
  const auto found = open_.find(message.envelope.tag);
  return found != open_.end() && found->second.round == message.fragment ? &found->second : nullptr;
}

void Agreements::read_vote(Agent& agent, const Message& vote) {
  if (Agreement* agreement = subject_of(vote)) {
    --agreement->voter(agent).votes_missing;
    vote_if_ready(agent, *agreement);
  }
}

void Agreements::read_decision(Agent& agent, const Message& decision) {
  if (Agreement* agreement = subject_of(decision)) {
    // All but the last hop was spent waiting for the others.
    pass_decision_down(agent, *agreement, {.both_called = decision.arrival - decision.latency});
  }
}

void Agreements::vote_if_ready(Agent& agent, Agreement& agreement) {
  Voter& voter = agreement.voter(agent);
  if (!voter.has_joined || voter.votes_missing > 0 || std::exchange(voter.has_voted, true)) return;
  if (voter.place > 0) {
    const Rank parent = agreement.comm->to_world(agreement.tree[(voter.place - 1) / 2]);
    send_control(engine_, agent, parent, vote_packet, agreement.id, agreement.round);
    return;
  }
  if (!agreement.decision) agreement.decision = decide(agreement);
  pass_decision_down(agent, agreement, {.both_called = agent.clock});
}

Agreements::Decision Agreements::decide(const Agreement& agreement) {
  Decision decision;
  const std::size_t dead = agreement.voters.size() - agreement.tree.size();
  for (const Rank member : agreement.tree) {
    decision.flag &= agreement.voters[member].flag;
    if (agreement.voters[member].acknowledged < dead) decision.is_complete = false;
  }
  if (agreement.purpose == Purpose::make_communicator) {
    std::vector<Membership> memberships(agreement.voters.size(), {.color = -1});
    for (const Rank member : agreement.tree) memberships[member].color = 0;
    decision.created =
        engine_.communicators.create(agreement.comm->id(), memberships)[agreement.tree.front()];
  }
  return decision;
}

void Agreements::pass_decision_down(Agent& agent, Agreement& agreement, const Delays& delays) {
  Voter& voter = agreement.voter(agent);
  const auto [first, last] = children_in_tree(voter.place, agreement.tree.size());
  for (std::size_t child = first; child < last; ++child) {
    send_control(engine_, agent, agreement.comm->to_world(agreement.tree[child]), decision_packet,
                 agreement.id, agreement.round);
  }
  if (voter.request == no_id) return;
  decisions_[agent.rank] = *agreement.decision;
  engine_.requests.complete(agent, engine_.requests[std::exchange(voter.request, no_id)], delays);
  if (const Tag id = agreement.id; --agreement.undecided == 0) open_.erase(id);
}

}  // namespace tryst
