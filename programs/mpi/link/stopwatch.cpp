#include "programs/mpi/link/stopwatch.hpp"

#include <algorithm>
#include <ctime>

namespace tryst::mpi {
namespace {

constexpr Nanoseconds never_interrupted = 20'000;

Nanoseconds read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

struct ThreadClock {
  /// The two clocks, when they were last read together.
  Nanoseconds cpu = 0;
  Nanoseconds wall = 0;
  Nanoseconds cpu_at_start = 0;
};

thread_local ThreadClock thread_clock;

}  // namespace

Stopwatch::Stopwatch() {
  Nanoseconds least = never_interrupted;
  for (int trial = 0; trial < 20; ++trial) {
    start();
    least = std::min(least, stop(wall_time()));
  }
  cost_ = least;
}

Nanoseconds Stopwatch::start() {
  ThreadClock& own = thread_clock;
  started_ = read_clock(CLOCK_MONOTONIC);
  if (started_ - own.wall > never_interrupted) {
    own.cpu = read_clock(CLOCK_THREAD_CPUTIME_ID);
    own.wall = started_ = read_clock(CLOCK_MONOTONIC);
  }
  return own.cpu_at_start = own.cpu + (started_ - own.wall);
}

Nanoseconds Stopwatch::wall_time() { return read_clock(CLOCK_MONOTONIC); }

Nanoseconds Stopwatch::stop(Nanoseconds moment) const {
  Nanoseconds elapsed = moment - started_;
  if (elapsed > never_interrupted) {
    elapsed = std::min(elapsed, read_clock(CLOCK_THREAD_CPUTIME_ID) - thread_clock.cpu_at_start);
  }
  return std::max<Nanoseconds>(elapsed - cost_, 0);
}

}  // namespace tryst::mpi
