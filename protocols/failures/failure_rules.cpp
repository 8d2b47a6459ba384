#include "protocols/failures/failure_rules.hpp"

#include <variant>

namespace tryst {
namespace {

Failure first_dead(std::span<const Rank> dead) {
  return dead.empty() ? Failure() : Failure{Failure::Kind::proc_failed, dead.front()};
}

}  // namespace

Failure FailureRules::at_start(const Thread& thread, const Batch& batch,
                               const Operation& operation) const {
  const Rank rank = thread.rank;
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
    return of_list(thread, batch, wait->requests);
  }
  return at_any_time(rank, operation);
}

Failure FailureRules::when_blocked(const Thread& thread, const Batch& batch,
                                   const Operation& operation) const {
  const auto* call = &operation.call;
  if (std::holds_alternative<op::Send>(*call) || std::holds_alternative<op::Recv>(*call)) {
    return of_request(thread.awaited);
  }
  if (const auto* wait = std::get_if<op::Wait>(call)) return of_list(thread, batch, wait->requests);
  if (const auto* poll = std::get_if<op::PollUntil>(call))
    return of_list(thread, batch, poll->requests);
  return at_any_time(thread.rank, operation);
}

Failure FailureRules::at_any_time(Rank rank, const Operation& operation) const {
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

Failure FailureRules::of_request(RequestId id) const {
  if (id == no_id || nodes_.requests[id].is_done) return {};
  const Request& request = nodes_.requests[id];
  const Rank rank = nodes_.processes[request.process].main.rank;
  switch (request.kind) {
    case Request::Kind::send:
    case Request::Kind::receive:
      return with_peer(rank, request.envelope.context.comm, request.peer());
    case Request::Kind::schedule:
    case Request::Kind::kernel:
      return with_all(rank, request.envelope.context.comm);
    case Request::Kind::stillborn:
      return request.peer() == no_peer ? Failure{Failure::Kind::revoked}
                                       : Failure{Failure::Kind::proc_failed, request.peer()};
    default:
      return {};
  }
}

Failure FailureRules::of_list(const Thread& thread, const Batch& batch, RequestList list) const {
  for (const RequestSlot slot : batch.slots(list)) {
    if (const Failure failure = of_request(slots_.of(thread)[slot])) return failure;
  }
  return {};
}

Failure FailureRules::with_peer(Rank rank, CommId comm, Rank peer) const {
  if (const Failure revoked = if_revoked(rank, comm)) return revoked;
  if (peer == any_source) return first_dead(groups_.unacknowledged(comm, rank));
  return detector_.is_known_dead(peer) ? Failure{Failure::Kind::proc_failed, peer} : Failure();
}

Failure FailureRules::with_member(Rank rank, CommId comm, Rank member) const {
  if (member == no_peer) return {};
  return with_peer(rank, comm,
                   member == any_source ? member : communicators_[comm].to_world(member));
}

Failure FailureRules::with_all(Rank rank, CommId comm) const {
  const Failure revoked = if_revoked(rank, comm);
  return revoked ? revoked : first_dead(groups_.known_in(comm));
}

Failure FailureRules::if_revoked(Rank rank, CommId comm) const {
  return revocations_.is_revoked(comm, rank) ? Failure{Failure::Kind::revoked} : Failure();
}

}  // namespace tryst
