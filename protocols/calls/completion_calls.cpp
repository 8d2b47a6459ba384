#include "protocols/calls/completion_calls.hpp"

#include "protocols/calls/message_calls.hpp"

namespace tryst {

bool CompletionCalls::complete(Strand& strand, Process& process, const op::Wait& call) {
  using Until = op::Wait::Until;
  const Slots slots = process.batch.slots(call.requests);
  if (!call.blocking && !waits_.catch_up(strand)) return false;
  const bool is_waitall = call.blocking && call.until == Until::all;
  if (!(is_waitall ? wait_for_all(strand, process, slots) : wait_or_test(strand, process, call))) {
    return false;
  }
  const std::size_t most = call.until == Until::any ? 1 : slots.size();
  collect(strand, process, slots, strand.pending > 0 ? 0 : most);
  return true;
}

bool CompletionCalls::wait_or_test(Strand& strand, const Process& process, const op::Wait& call) {
  using Until = op::Wait::Until;
  const Slots slots = process.batch.slots(call.requests);
  if (strand.enters(1)) {
    scan(strand, slots);
    watch_all(strand, process, slots);
    const bool needs_all = call.until != Until::any && call.until != Until::some;
    if (!needs_all) strand.pending = !slots.empty() && strand.pending == slots.size() ? 1 : 0;
  }
  if (call.blocking) return waits_.wait(strand);
  const std::uint64_t subject = slots.empty() ? 0 : pair_key(slots.front(), slots.back());
  return waits_.poll(strand, subject, [&] { return strand.pending == 0; });
}

bool CompletionCalls::poll_until(Strand& strand, Process& process, const op::PollUntil& call) {
  const Slots slots = process.batch.slots(call.requests);
  if (!waits_.catch_up(strand)) return false;
  if (strand.enters(1)) watch_all(strand, process, slots);
  const bool takes_no_time = call.interval + engine_.config.mpi.poll_cost == Time();
  if (!(takes_no_time ? waits_.wait(strand)
                      : waits_.poll_periodically(strand, call.interval, Time::max()))) {
    return false;
  }
  collect(strand, process, slots, slots.size());
  return true;
}

void CompletionCalls::watch_all(Strand& strand, const Process& process, Slots slots) {
  for (const RequestSlot slot : slots) {
    if (process.slots[slot] != no_id) Waits::watch(strand, engine_.requests[process.slots[slot]]);
  }
}

bool CompletionCalls::wait_for_all(Strand& strand, const Process& process, Slots slots) {
  const MpiConfig& mpi = engine_.config.mpi;
  const bool is_start = strand.enters(1);
  if (is_start) {
    scan(strand, slots);
    watch_all(strand, process, slots);
    if (mpi.waitall == WaitallMethod::countdown) {
      engine_.spend(strand, mpi.request_attach_cost * strand.pending, Reason::overhead);
    }
  }
  const bool is_over = mpi.waitall == WaitallMethod::rescan
                           ? wait_by_rescanning(strand, slots, is_start)
                           : waits_.wait(strand);
  // Waiting in order frees each request as it goes; the other methods need a last pass.
  if (is_over && mpi.waitall != WaitallMethod::in_order) scan(strand, slots);
  return is_over;
}

/// Open MPI before 2.0 slept until as many requests had completed as it was waiting for. Any of the
/// process's requests counted, so it had to look at all of its own again.
bool CompletionCalls::wait_by_rescanning(Strand& strand, Slots slots, bool is_start) {
  const std::uint32_t& completions = engine_.endpoints[strand.rank].completions;
  std::uint32_t& rescan_at = rescan_at_[strand.id];
  if (is_start && strand.pending == 0) return true;
  if (is_start) rescan_at = completions + strand.pending;
  return waits_.wait(strand, [&] {
    if (static_cast<std::int32_t>(completions - rescan_at) >= 0) {
      scan(strand, slots);
      rescan_at = completions + strand.pending;
    }
    return strand.pending == 0;
  });
}

/// Completes the first `most` requests that are done, and stops watching the others.
[[gnu::flatten]] void CompletionCalls::collect(Strand& strand, Process& process, Slots slots,
                                               std::size_t most) {
  strand.pending = 0;
  for (const RequestSlot slot : slots) {
    const RequestId id = process.slots[slot];
    if (most > 0 && (id == no_id || engine_.requests[id].is_done)) {
      --most;
      reap(engine_, strand, process, std::exchange(process.slots[slot], no_id));
    } else {
      if (id != no_id) engine_.requests[id].waiter = no_id;
      process.answer(strand, {});
    }
  }
}

void CompletionCalls::scan(Strand& strand, Slots slots) {
  engine_.spend(strand, engine_.config.mpi.request_check_cost * std::ssize(slots),
                Reason::overhead);
}

}  // namespace tryst
