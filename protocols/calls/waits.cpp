#include "protocols/calls/waits.hpp"

namespace tryst {

void Waits::watch_and_release(Strand& strand, Request& request) {
  if (engine_.requests.unless_done(request) == no_id) return;
  request.is_detached = true;
  strand.request = request.id;
  watch(strand, request);
}

bool Waits::catch_up(Strand& strand) {
  if (!strand.is_current) engine_.progress.resume_at(strand, strand.clock);
  return strand.is_current;
}

bool Waits::poll_periodically(Strand& strand, Time interval, Time duration) {
  const MpiConfig& mpi = engine_.config.mpi;
  PeriodicPolls& polls = engine_.progress.polls_of(strand);
  const bool is_start = strand.enters(polled);
  if (is_start) {
    const double slowdown = compute_slowdown(mpi);
    polls = {interval.scaled(slowdown), mpi.poll_cost,
             duration == Time::max() ? duration : duration.scaled(slowdown)};
  }

  // A loop on requests begins with a poll, and a computation with its first interval.
  if (polls.is_endless() || (!is_start && polls.remaining > Time())) {
    strand.attentive_since = strand.clock;
    engine_.spend(strand, mpi.poll_cost, Reason::overhead);
    engine_.progress.drain(strand);
  }
  strand.polls_periodically = polls.is_endless() ? strand.pending > 0 : polls.remaining > Time();
  if (!strand.polls_periodically) return true;

  engine_.notify(&Observer::computes, strand.rank, strand.clock, Time::max());
  engine_.progress.park(strand);
  if (!polls.is_endless())
    engine_.progress.resume_at(strand, engine_.end_of_work(strand, polls.until_end()));
  return false;
}

void Waits::wake_up(Strand& strand) {
  const Time now = engine_.events.now();
  engine_.progress.unpark(strand);
  if (!strand.polls_periodically) {
    strand.idle_until(now);
    return;
  }
  const auto [computed, polling] =
      engine_.progress.polls_of(strand).advance(engine_.work_until(strand, now));
  engine_.spend(strand, computed, Reason::compute);
  engine_.spend(strand, polling, Reason::overhead);
  if (engine_.noise) engine_.noise->await_core(strand);
  engine_.notify(&Observer::computes, strand.rank, now, now);
}

}  // namespace tryst
