#include "protocols/failures/failed_calls.hpp"

#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include "protocols/calls/call_names.hpp"
#include "sim/error.hpp"

namespace tryst {
namespace {

/// The slot of a nonblocking call.
std::optional<RequestSlot> slot_started_by(const Operation& operation) {
  return std::visit(
      [](const auto& call) -> std::optional<RequestSlot> {
        if constexpr (requires { call.form; }) {
          if (call.form == Form::nonblocking) return call.request;
        }
        return std::nullopt;
      },
      operation.call);
}

/// Empty if the program can be told.
std::string_view why_fatal(const Thread& thread, const Batch& batch, const Operation& operation) {
  if (!batch.returns_failures) return "The call is not within try";
  if (thread.thread > 0) return "A thread cannot handle failures";
  const bool is_one_sided = std::holds_alternative<op::Access>(operation.call) ||
                            std::holds_alternative<op::Synchronise>(operation.call);
  return is_one_sided ? "One-sided calls cannot recover" : "";
}

}  // namespace

bool FailedCalls::fail_at_start(Thread& thread, Batch& batch, const Operation& operation) {
  const Failure failure = rules_.at_start(thread, batch, operation);
  if (!failure) return false;

  if (const auto slot = slot_started_by(operation)) {
    // ULFM reports this when the request is completed, and never when it is started.
    Request& request = requests_.create(thread, Request::Kind::stillborn);
    request.envelope.source = failure.rank;
    slots_.bind(thread, *slot, request.id);
    ++thread.next_operation;
  } else {
    fail(thread, batch, operation, failure);
  }
  return true;
}

bool FailedCalls::fail_when_blocked(Thread& thread, Batch& batch) {
  const Operation& operation = batch.operations[thread.next_operation];
  const Failure failure = rules_.when_blocked(thread, batch, operation);
  if (failure) fail(thread, batch, operation, failure);
  return static_cast<bool>(failure);
}

void FailedCalls::fail(Thread& thread, Batch& batch, const Operation& operation, Failure failure) {
  if (const std::string_view why = why_fatal(thread, batch, operation); !why.empty()) {
    const bool is_revoked = failure.kind == Failure::Kind::revoked;
    throw InputError(
        source_.where(operation.line),
        fmt::format("rank {} fails in {} at {} ({}): {}. {}, so MPI aborts the job", thread.rank,
                    describe_call(operation), to_string(thread.clock), name_of(failure.kind),
                    is_revoked ? "the communicator has been revoked"
                               : detector_.describe_death(failure.rank),
                    why));
  }
  has_any_ = true;
  give_up_requests(thread, batch, operation);
  batch.failure = failure;

  if (thread.polls_periodically) {
    observers_.notify<&Observer::computes>(thread.rank, thread.clock, thread.clock);
  }
  thread.blame(std::holds_alternative<op::Send>(operation.call) ? Reason::late_receiver
                                                                : Reason::late_sender);
  thread.part = 0;
  thread.pending = 0;
  thread.is_parked = thread.only_reads = thread.polls_periodically = false;
  thread.next_operation = static_cast<std::uint32_t>(batch.operations.size());
}

void FailedCalls::give_up_requests(Thread& thread, Batch& batch, const Operation& operation) {
  const auto* wait = std::get_if<op::Wait>(&operation.call);
  const auto* poll = std::get_if<op::PollUntil>(&operation.call);
  if (!wait && !poll) {
    const bool has_request = std::holds_alternative<op::Send>(operation.call) ||
                             std::holds_alternative<op::Recv>(operation.call) ||
                             path_of(operation) == DataPath::nccl;
    if (thread.pending > 0 && has_request) give_up(requests_[thread.awaited]);
    if (thread.pending > 0 && !has_request) give_up_run(thread.process, thread.awaited);
    batch.requests.clear();
    return;
  }

  using Until = op::Wait::Until;
  const bool keeps_sound =
      wait != nullptr && (wait->until == Until::any || wait->until == Until::some);
  std::vector<RequestSlot> given_up;
  for (const RequestSlot slot : batch.slots(wait ? wait->requests : poll->requests)) {
    RequestId& id = slots_.of(thread)[slot];
    if (id != no_id) requests_[id].waiter = Request::no_waiter;
    if (keeps_sound && !rules_.of_request(id)) continue;
    if (id != no_id) give_up(requests_[std::exchange(id, no_id)]);
    given_up.push_back(slot);
  }
  batch.requests = std::move(given_up);
}

/// Packets under way may still have its handle, so it lives on until they complete it, if ever.
void FailedCalls::give_up(Request& request) {
  request.waiter = Request::no_waiter;
  request.is_detached = true;
  if (request.is_done || request.kind == Request::Kind::stillborn ||
      (request.kind == Request::Kind::receive && !request.is_nccl && matcher_.cancel(request))) {
    requests_.release(request);
  } else if (request.kind == Request::Kind::schedule) {
    give_up_run(request.process, request.operand);
  }
}

void FailedCalls::give_up_run(ProcessIndex process, RunId run) {
  schedules_.abandon(run);
  for (const RequestId step : nodes_.processes[process].posted.ids(nodes_.requests)) {
    if (requests_[step].run == run) give_up(requests_[step]);
  }
}

void FailedCalls::withdraw_receives(ProcessIndex dead) {
  for (const RequestId id : nodes_.processes[dead].posted.ids(nodes_.requests)) {
    matcher_.cancel(requests_[id]);
  }
}

}  // namespace tryst
