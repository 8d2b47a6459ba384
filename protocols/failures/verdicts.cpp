#include "protocols/failures/verdicts.hpp"

#include <variant>

#include "protocols/core/engine.hpp"

namespace tryst {
namespace {

Failure first_dead(std::span<const Rank> dead) {
  return dead.empty() ? Failure() : Failure{Failure::Kind::proc_failed, dead.front()};
}

}  // namespace

Failure Verdicts::at_start(const Strand& strand, const Process& process,
                           const Operation& operation) const {
  const Rank rank = strand.rank;
  const auto* call = &operation.call;
  if (const auto* send = std::get_if<op::Send>(call)) {
    return send->form == Form::persistent ? Failure() : with_member(rank, send->comm, send->peer);
  }
  // What the dead sent in time can still be received.
  if (const auto* recv = std::get_if<op::Recv>(call)) {
    const bool starts = recv->form != Form::persistent && recv->peer != no_peer;
    return starts ? if_revoked(rank, recv->comm) : Failure();
  }
  if (const auto* probe = std::get_if<op::Probe>(call); probe && probe->blocking) {
    return if_revoked(rank, probe->comm);
  }
  if (const auto* wait = std::get_if<op::Wait>(call); wait && !wait->blocking) {
    return of_list(process, wait->requests);
  }
  return at_any_time(rank, operation);
}

Failure Verdicts::when_blocked(const Strand& strand, const Process& process,
                               const Operation& operation) const {
  const auto* call = &operation.call;
  if (std::holds_alternative<op::Send>(*call) || std::holds_alternative<op::Recv>(*call)) {
    return of_request(strand.request);
  }
  if (const auto* wait = std::get_if<op::Wait>(call)) return of_list(process, wait->requests);
  if (const auto* poll = std::get_if<op::PollUntil>(call)) return of_list(process, poll->requests);
  return at_any_time(strand.rank, operation);
}

Failure Verdicts::at_any_time(Rank rank, const Operation& operation) const {
  const auto* call = &operation.call;
  if (const auto* probe = std::get_if<op::Probe>(call)) {
    return with_member(rank, probe->comm, probe->peer);
  }
  if (const auto* collective = std::get_if<op::Collective>(call)) {
    return with_all(rank, collective->comm);
  }
  if (const auto* creation = std::get_if<op::CreateCommunicator>(call)) {
    return with_all(rank, creation->parent);
  }
  if (const auto* access = std::get_if<op::Access>(call)) return with_all(rank, access->window);
  if (const auto* sync = std::get_if<op::Synchronise>(call)) return with_all(rank, sync->window);
  return std::holds_alternative<op::RunStage>(*call) ? with_all(rank, CommId::world) : Failure();
}

Failure Verdicts::of_request(RequestId id) const {
  if (id == no_id || engine_.requests[id].is_done) return {};
  const Request& request = engine_.requests[id];
  switch (request.kind) {
    case Request::Kind::send:
    case Request::Kind::receive:
      return with_peer(request.rank, comm_of(request.envelope.context), request.peer);
    case Request::Kind::schedule:
      return with_all(request.rank, engine_.schedules.comm_of(request));
    case Request::Kind::stillborn:
      return request.peer == no_peer ? Failure{Failure::Kind::revoked}
                                     : Failure{Failure::Kind::proc_failed, request.peer};
    default:
      return {};
  }
}

Failure Verdicts::of_list(const Process& process, RequestList list) const {
  for (const RequestSlot slot : process.batch.slots(list)) {
    if (const Failure failure = of_request(process.slots[slot])) return failure;
  }
  return {};
}

Failure Verdicts::with_peer(Rank rank, CommId comm, Rank peer) const {
  if (const Failure revoked = if_revoked(rank, comm)) return revoked;
  if (peer == any_source) return first_dead(casualties_.unacknowledged(comm, rank));
  return casualties_.is_known_dead(peer) ? Failure{Failure::Kind::proc_failed, peer} : Failure();
}

Failure Verdicts::with_member(Rank rank, CommId comm, Rank member) const {
  if (member == no_peer) return {};
  return with_peer(rank, comm,
                   member == any_source ? member : engine_.communicators[comm].to_world(member));
}

Failure Verdicts::with_all(Rank rank, CommId comm) const {
  const Failure revoked = if_revoked(rank, comm);
  return revoked ? revoked : first_dead(casualties_.known_in(comm));
}

Failure Verdicts::if_revoked(Rank rank, CommId comm) const {
  return revocations_.is_revoked(comm, rank) ? Failure{Failure::Kind::revoked} : Failure();
}

}  // namespace tryst
