#pragma once

#include <atomic>
#include <cstdint>

#include "programs/channel/shared_file.hpp"
#include "programs/mpi/link/cache_warmer.hpp"
#include "programs/mpi/link/stopwatch.hpp"

namespace tryst::mpi {

/// Keeps a rank's simulated time between answers: what it has computed, and how it has polled.
class RankClock {
 public:
  RankClock(const live::Roster& roster, live::Mailbox& mailbox)
      : measures_compute_(roster.measures_compute),
        compute_scale_(roster.compute_scale),
        mailbox_(mailbox) {}

  /// The program entered the library at that wall time, and leaves it at that site.
  void pause(Nanoseconds entered);
  void resume(std::uint32_t site);

  void sleep(Nanoseconds duration);
  Nanoseconds unlogged() const { return unlogged_.nanoseconds; }
  live::record::Compute take_compute();
  /// The rank has logged a call, which ends a stretch of compute.
  void note_call() { pace_ = {}; }
  void note_answer(Time now);
  /// The last answer's time and the compute since. It never goes back.
  Time read();
  /// For a thread that is not the one that calls MPI: the last reading, and its own work since.
  Time read_aside() const;

  /// Whether a test may fail without asking the simulator. A loop of them then sees its message
  /// late, by a small share of the time that it has polled for.
  bool skips_poll();
  void note_failed_poll();
  /// The rank has done something else than poll or read the clock.
  void note_activity();

 private:
  /// Of the compute since the last call.
  struct MeanPace {
    double weighted_sum = 0;
    double weight = 0;
    /// The rank slept or watched the clock, which takes as long on any core.
    bool is_irrelevant = false;
  };

  void add(Nanoseconds compute);
  void note_pace(Nanoseconds stretch);
  Time after(Time start, Nanoseconds compute) const;
  Time note_reading(Time now);

  bool measures_compute_;
  double compute_scale_;
  live::Mailbox& mailbox_;
  Stopwatch stopwatch_;
  CacheWarmer warmer_;
  /// Other ranks may have had the core since this one last computed.
  bool has_waited_ = false;
  std::uint32_t latest_pace_ = 0;
  MeanPace pace_;

  Time answered_;
  std::atomic<Time> latest_reading_;
  Nanoseconds since_answer_ = 0;
  live::record::Compute unlogged_;
  /// Whether or not it counts as compute.
  Nanoseconds unlogged_cpu_time_ = 0;
  Nanoseconds last_stretch_ = 0;
  bool has_just_woken_ = false;

  bool is_polling_ = false;
  Nanoseconds polled_for_ = 0;
  std::int64_t readings_ = 0;
};

}  // namespace tryst::mpi
