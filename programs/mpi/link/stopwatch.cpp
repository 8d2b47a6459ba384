#include "programs/mpi/link/stopwatch.hpp"

#include <algorithm>
#include <cstdlib>
#include <ctime>

#include <sys/single_threaded.h>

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
  Nanoseconds others = 0;
};

thread_local ThreadClock thread_clock;

Nanoseconds time_of_others(Nanoseconds own) {
  return __libc_single_threaded != 0 ? 0 : read_clock(CLOCK_PROCESS_CPUTIME_ID) - own;
}

}  // namespace

Stopwatch::Stopwatch() {
  if (const char* threads = std::getenv("OMP_NUM_THREADS"))
    helpers_ = std::max(std::strtol(threads, nullptr, 10) - 1, 1L);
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
    own.cpu = thread_time();
    own.others = time_of_others(own.cpu);
    own.wall = started_ = read_clock(CLOCK_MONOTONIC);
  }
  return own.cpu_at_start = own.cpu + (started_ - own.wall);
}

Nanoseconds Stopwatch::wall_time() { return read_clock(CLOCK_MONOTONIC); }

Nanoseconds Stopwatch::thread_time() { return read_clock(CLOCK_THREAD_CPUTIME_ID); }

Nanoseconds Stopwatch::stop(Nanoseconds moment) const {
  Nanoseconds elapsed = moment - started_;
  if (elapsed > never_interrupted) {
    const Nanoseconds own = thread_time();
    const Nanoseconds others = (time_of_others(own) - thread_clock.others) / helpers_;
    elapsed = std::min(elapsed, std::max(own - thread_clock.cpu_at_start, others));
  }
  return std::max<Nanoseconds>(elapsed - cost_, 0);
}

}  // namespace tryst::mpi
