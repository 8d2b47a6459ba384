#pragma once

#include <cstdint>
#include <ctime>

#include "sim/units.hpp"

namespace tryst::recorder {

using Nanoseconds = std::int64_t;

inline Time to_time(Nanoseconds nanoseconds) { return Time(nanoseconds * 1000); }

struct Moment {
  Nanoseconds wall = 0;
  /// On the clock that compute is measured by.
  Nanoseconds own = 0;
};

/// Wall time or, where ranks take turns on the cores, the thread's CPU time.
class Clock {
 public:
  Clock();

  bool counts_cpu_time() const { return counts_cpu_time_; }
  /// On this host, rounded up.
  std::int32_t ranks_per_core() const { return ranks_per_core_; }

  Moment now() const {
    const Nanoseconds wall = read(CLOCK_MONOTONIC);
    return {wall, counts_cpu_time_ ? read(CLOCK_THREAD_CPUTIME_ID) : wall};
  }

  /// Without the cost of reading the clock.
  Nanoseconds between(Moment from, Moment to) const {
    const Nanoseconds elapsed = to.own - from.own - cost_;
    return elapsed > 0 ? elapsed : 0;
  }

  static Nanoseconds read(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return time.tv_sec * 1'000'000'000 + time.tv_nsec;
  }

 private:
  std::int32_t ranks_per_core_;
  bool counts_cpu_time_;
  Nanoseconds cost_ = 0;
};

}  // namespace tryst::recorder
