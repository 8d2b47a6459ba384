#include "traces/recorder/journal/core_watch.hpp"

#include <algorithm>

#include <sys/resource.h>

namespace tryst::recorder {
namespace {

/// The time of a fixed piece of work that keeps the core's integer units full, and so is slowed by
/// whatever shares them.
std::uint32_t measure_pace() {
  constexpr int rounds = 1024;
  constexpr Nanoseconds longest = 1'000'000;
  const Nanoseconds start = Clock::read(CLOCK_MONOTONIC);
  // NOLINTNEXTLINE(readability-isolate-declaration)
  Nanoseconds a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8;
#pragma GCC unroll 2
  for (int round = 0; round < rounds; ++round) {
    a ^= start, b ^= start, c ^= start, d ^= start, e ^= start, f ^= start, g ^= start, h ^= start;
    asm volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d), "+r"(e), "+r"(f), "+r"(g), "+r"(h));
  }
  return static_cast<std::uint32_t>(
      std::clamp<Nanoseconds>(Clock::read(CLOCK_MONOTONIC) - start, 1, longest));
}

}  // namespace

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
  pace_ = measure_pace();
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  sleeps_ = usage.ru_nvcsw;
  cpu_ = Clock::read(CLOCK_THREAD_CPUTIME_ID);
  wall_ = Clock::read(CLOCK_MONOTONIC);
}

}  // namespace tryst::recorder
