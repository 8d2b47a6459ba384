#include "protocols/failures/revocations.hpp"

#include "protocols/failures/control.hpp"
#include "protocols/failures/failures.hpp"
#include "protocols/wire/turn.hpp"

namespace tryst {
namespace {

constexpr Packet revoke_word{.name = "revoke", .on_read = [](Turn& turn) {
                               turn.engine().failures->revoke(
                                   turn.agent(), static_cast<CommId>(turn.message().envelope.tag));
                             }};

}  // namespace

bool Revocations::revoke(Agent& agent, CommId comm) {
  const Communicator& group = engine_.communicators[comm];
  const Rank size = group.size();
  const Rank member = group.from_world(agent.rank);
  std::vector<bool>& has_heard = has_heard_.try_emplace(comm, size).first->second;
  if (has_heard[member]) return false;
  has_heard[member] = true;

  for (Rank distance = 1; distance <= size / 2; distance *= 2) {
    tell(agent, group, (member + distance) % size);
    if (2 * distance < size) tell(agent, group, (member + size - distance) % size);
  }
  bridge_gap(agent, group);
  return true;
}

bool Revocations::is_revoked(CommId comm, Rank rank) const {
  const auto found = has_heard_.find(comm);
  return found != has_heard_.end() && found->second[engine_.communicators[comm].from_world(rank)];
}

void Revocations::mend(Agent& agent) const {
  for (const auto& [comm, has_heard] : has_heard_) {
    const Communicator& group = engine_.communicators[comm];
    if (group.contains(agent.rank) && is_revoked(comm, agent.rank)) bridge_gap(agent, group);
  }
}

void Revocations::tell(Agent& agent, const Communicator& comm, Rank member) const {
  const Rank rank = comm.to_world(member);
  if (rank == agent.rank || casualties_.is_known_dead(rank)) return;
  send_control(engine_, agent, rank, revoke_word, static_cast<Tag>(comm.id()));
}

void Revocations::bridge_gap(Agent& agent, const Communicator& comm) const {
  const Rank neighbour = (comm.from_world(agent.rank) + 1) % comm.size();
  Rank next = neighbour;
  while (comm.to_world(next) != agent.rank && casualties_.is_known_dead(comm.to_world(next))) {
    next = (next + 1) % comm.size();
  }
  if (next != neighbour) tell(agent, comm, next);
}

}  // namespace tryst
