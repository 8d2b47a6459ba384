#pragma once

#include <cstdint>

namespace tryst::mpi {

using Nanoseconds = std::int64_t;

/// Measures the CPU time between MPI calls. That clock takes a system call to read, so a stretch
/// that is too short for the thread to have lost its core goes by the wall clock. If the
/// rank's other threads have worked for longer, the stretch is theirs.
class Stopwatch {
 public:
  Stopwatch();

  /// Gives the thread's CPU time.
  Nanoseconds start();
  static Nanoseconds wall_time();
  static Nanoseconds thread_time();
  /// As of that recent wall time. Another thread than the one that started it counts from its own
  /// last call.
  Nanoseconds stop(Nanoseconds moment) const;

 private:
  Nanoseconds started_ = 0;
  Nanoseconds cost_ = 0;
  /// Among how many threads the work of the others is taken to be shared.
  std::int64_t helpers_ = 1;
};

}  // namespace tryst::mpi
