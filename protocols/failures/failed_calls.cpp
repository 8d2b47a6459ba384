// How a call that cannot succeed comes to its end.
#include <algorithm>
#include <optional>
#include <variant>
#include <vector>

#include <fmt/core.h>

#include "protocols/calls/interpreter.hpp"
#include "protocols/explain/call_names.hpp"
#include "protocols/failures/failures.hpp"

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
std::string_view why_fatal(const Strand& strand, const Process& process,
                           const Operation& operation) {
  if (!process.batch.returns_failures) return "The call is not within try";
  if (strand.thread > 0) return "A thread cannot handle failures";
  const bool is_one_sided = std::holds_alternative<op::Access>(operation.call) ||
                            std::holds_alternative<op::Synchronise>(operation.call);
  return is_one_sided ? "One-sided calls cannot recover" : "";
}

}  // namespace

bool Failures::preempts(Strand& strand, Process& process, const Operation& operation) {
  is_expected_ = is_expected_ || process.batch.returns_failures;
  if (strand.phase > 0) return false;
  const Failure failure = verdicts_.at_start(strand, process, operation);
  if (!failure) return false;

  if (const auto slot = slot_started_by(operation)) {
    // ULFM reports this when the request is completed, and never when it is started.
    Request& request = engine_.requests.create(strand, Request::Kind::stillborn);
    request.peer = failure.rank;
    process.bind(*slot, request.id);
    ++strand.next_operation;
  } else {
    fail(strand, process, operation, failure);
  }
  return true;
}

void Failures::resume(StrandId id) {
  Strand& strand = engine_.strands[id];
  if (strand.wakes_at != engine_.events.now()) return;
  engine_.events.call(plain_resume_, id);
  if (strand.state != Strand::State::running || !strand.is_parked) return;

  Process& process = interpreter_.process_of(strand);
  const Operation& operation = process.batch.operations[strand.next_operation];
  if (const Failure failure = verdicts_.when_blocked(strand, process, operation)) {
    engine_.progress.unpark(strand);
    fail(strand, process, operation, failure);
    engine_.progress.resume_at(strand, strand.clock);
  }
}

void Failures::fail(Strand& strand, Process& process, const Operation& operation, Failure failure) {
  if (const std::string_view why = why_fatal(strand, process, operation); !why.empty()) {
    abort(strand, operation, failure, why);
  }
  has_failed_call_ = true;
  give_up_requests(strand, process, operation);
  process.batch.failure = failure;

  if (strand.polls_periodically) {
    engine_.notify(&Observer::computes, strand.rank, strand.clock, strand.clock);
  }
  strand.blame(std::holds_alternative<op::Send>(operation.call) ? Reason::late_receiver
                                                                : Reason::late_sender);
  strand.phase = 0;
  strand.pending = 0;
  strand.only_reads = strand.polls_periodically = false;
  strand.next_operation = static_cast<std::uint32_t>(process.batch.operations.size());
}

void Failures::give_up_requests(Strand& strand, Process& process, const Operation& operation) {
  const auto* wait = std::get_if<op::Wait>(&operation.call);
  const auto* poll = std::get_if<op::PollUntil>(&operation.call);
  if (!wait && !poll) {
    if (strand.pending > 0) give_up(strand.request);
    process.batch.requests.clear();
    return;
  }

  using Until = op::Wait::Until;
  const bool keeps_sound =
      wait != nullptr && (wait->until == Until::any || wait->until == Until::some);
  std::vector<RequestSlot> given_up;
  for (const RequestSlot slot : process.batch.slots(wait ? wait->requests : poll->requests)) {
    RequestId& id = process.slots[slot];
    if (id != no_id) engine_.requests[id].waiter = no_id;
    if (keeps_sound && !verdicts_.of_request(id)) continue;
    if (id != no_id) give_up(std::exchange(id, no_id));
    given_up.push_back(slot);
  }
  process.batch.requests = std::move(given_up);
}

/// Packets under way may still refer to the request, so it lives on until they complete it, if
/// ever.
void Failures::give_up(RequestId id) {
  Request& request = engine_.requests[id];
  request.waiter = no_id;
  request.is_detached = true;
  if (request.is_done || request.kind == Request::Kind::stillborn ||
      (request.kind == Request::Kind::receive && engine_.matcher->cancel(request))) {
    engine_.requests.release(request);
  } else if (request.kind == Request::Kind::schedule) {
    const RunId run = engine_.schedules.abandon(request);
    for (const RequestId step : engine_.endpoints[request.rank].posted.ids()) {
      if (engine_.requests[step].run == run) give_up(step);
    }
  }
}

void Failures::abort(const Strand& strand, const Operation& operation, Failure failure,
                     std::string_view why_fatal) const {
  const bool is_revoked = failure.kind == Failure::Kind::revoked;
  throw InputError(
      engine_.at(operation.line),
      fmt::format("rank {} fails in {} at {} ({}): {}. {}, so MPI aborts the job", strand.rank,
                  describe_call(operation), to_string(strand.clock), name_of(failure.kind),
                  is_revoked ? "the communicator has been revoked" : death_of(failure.rank),
                  why_fatal));
}

}  // namespace tryst
