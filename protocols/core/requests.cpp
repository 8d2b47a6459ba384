#include "protocols/core/requests.hpp"

#include <algorithm>

#include "protocols/core/engine.hpp"

namespace tryst {

RequestId Requests::unless_done(Request& request) {
  if (!request.is_done) return request.id;
  release(request);
  return no_id;
}

void Requests::complete(Agent& agent, Request& request, const Delays& delays) {
  request.is_done = true;
  if (request.run != no_id) {
    explain_wait(engine_.strands[request.rank], request, delays);
    engine_.schedules.on_step_done(request.run, request.step);
  } else {
    ++engine_.endpoints[request.rank].completions;
  }

  if (request.waiter != no_id) {
    Strand& waiter = engine_.strands[request.waiter];
    const bool is_another = &agent != &waiter;
    if (is_another && !waiter.polls_periodically && agent.clock > waiter.clock) {
      waiter.idle_until(agent.clock);
      engine_.notify(&Observer::follows, waiter, agent);
    }
    explain_wait(waiter, request, delays);
    if (waiter.pending > 0) {
      --waiter.pending;
      if (waiter.pending == 0 && is_another) engine_.progress.wake(waiter);
    }
  }
  if (request.is_detached) release(request);
}

/// Each cause is given what the wait would have been shorter by without it, in this order.
void Requests::explain_wait(Strand& strand, const Request& request, const Delays& delays) {
  if (request.kind == Request::Kind::device) {
    strand.blame(Reason::compute);
    return;
  }
  // A schedule that was left alone is behind in all its later steps too.
  Time stalled = delays.stalled;
  Time& behind = request.run == no_id ? stalled : engine_.schedules.stalled(request.run);
  behind = std::max(behind, delays.stalled);
  if (strand.idle == Time()) return;

  if (delays.both_called > strand.idle_since) {
    const bool is_receive = request.kind == Request::Kind::receive;
    strand.blame(is_receive ? Reason::late_sender : Reason::late_receiver,
                 delays.both_called - strand.idle_since);
  }
  behind -= strand.blame(Reason::missing_progress, behind);
  strand.blame(Reason::contention, delays.contention);
  strand.blame(Reason::transfer);
}

}  // namespace tryst
