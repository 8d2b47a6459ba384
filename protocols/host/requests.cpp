#include "protocols/host/requests.hpp"

#include <algorithm>
#include <cassert>

namespace tryst {
namespace {

/// Each cause is given what the wait would have been shorter by without it, in this order.
/// `stalled` is used up by what it explains.
void explain_wait(Thread& thread, Request::Kind kind, const Delays& delays, Time& stalled) {
  if (thread.idle == Time()) return;
  if (kind == Request::Kind::device) {
    thread.blame(Reason::compute);
    return;
  }
  if (delays.both_called > thread.idle_since) {
    const bool awaits_data = kind == Request::Kind::receive || kind == Request::Kind::aggregation ||
                             kind == Request::Kind::kernel;
    thread.blame(awaits_data ? Reason::late_sender : Reason::late_receiver,
                 delays.both_called - thread.idle_since);
  }
  if (stalled > Time()) stalled -= thread.blame(Reason::missing_progress, stalled);
  if (delays.contention > Time()) thread.blame(Reason::contention, delays.contention);
  thread.blame(Reason::transfer);
}

}  // namespace

void Requests::complete(Processor& processor, Request& request, const Delays& delays) {
  assert(!request.is_done && request.kind != Request::Kind::unused && "it completes once");
  assert(request.process == processor.process && "only its own rank touches it");
  request.is_done = true;
  Process& process = nodes_.process_of(processor);
  if (request.run != no_id) {
    ScheduleRun& run = nodes_.runs[request.run];
    // A schedule that was left alone is behind in all its later steps too.
    if (request.kind != Request::Kind::device) run.stalled = std::max(run.stalled, delays.stalled);
    explain_wait(process.main, request.kind, delays, run.stalled);
    run.finish(request.operand);
    if (run.unfinished == 0 || run.has_free_step()) mark_ready(process, run);
  } else {
    ++process.completions;
    if (request.waiter != Request::no_waiter) {
      tell_waiter(processor, nodes_.thread(request.process, request.waiter), request.kind, delays);
    }
  }
  if (request.is_detached) release(request);
}

void Requests::complete_blocking_schedule(Processor& processor) {
  Process& process = nodes_.process_of(processor);
  ++process.completions;
  tell_waiter(processor, process.main, Request::Kind::schedule, {});
}

void Requests::tell_waiter(const Processor& processor, Thread& waiter, Request::Kind kind,
                           const Delays& delays) {
  const bool is_another = &processor != &waiter;
  if (is_another && !waiter.polls_periodically && processor.clock > waiter.clock) {
    waiter.idle_until(processor.clock);
    observers_.notify<&Observer::follows>(waiter, processor);
  }
  Time stalled = delays.stalled;
  explain_wait(waiter, kind, delays, stalled);
  if (waiter.pending == 0) return;
  --waiter.pending;
  if (waiter.pending == 0 && is_another) wake_ups_.wake(waiter);
}

}  // namespace tryst
