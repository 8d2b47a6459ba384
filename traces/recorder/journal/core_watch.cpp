#include "traces/recorder/journal/core_watch.hpp"

#include <sys/resource.h>

#include "traces/noise/pace.hpp"

namespace tryst::recorder {

Disturbance CoreWatch::look(Nanoseconds now) {
  // Less is the difference between the two clocks' readings.
  constexpr Nanoseconds least_noticed = 5'000;
  const CoreWatch before = *this;
  const Nanoseconds lost = (now - wall_) - (Clock::read(CLOCK_THREAD_CPUTIME_ID) - cpu_);
  restart();
  if (before.wall_ == 0) return {.pace = pace_};
  // A thread that gave up its core by itself was waiting for something, as for a file.
  const bool has_slept = sleeps_ != before.sleeps_;
  return {has_slept || lost < least_noticed ? 0 : lost, (before.pace_ + pace_) / 2, has_slept};
}

void CoreWatch::restart() {
  pace_ = trace::measure_pace();
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  sleeps_ = usage.ru_nvcsw;
  cpu_ = Clock::read(CLOCK_THREAD_CPUTIME_ID);
  wall_ = Clock::read(CLOCK_MONOTONIC);
}

}  // namespace tryst::recorder
