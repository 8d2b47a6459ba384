#include "programs/mpi/link/rank_clock.hpp"

#include <algorithm>
#include <utility>

#include <unistd.h>

#include "traces/noise/pace.hpp"

namespace tryst::mpi {
namespace {

/// A loop that polls, or watches the clock, must move time on even if compute is not measured.
constexpr Nanoseconds shortest_lap = 20;

}  // namespace

/// A process that has just been woken runs with cold caches, which a real rank would not.
void RankClock::pause(Nanoseconds entered) {
  constexpr Nanoseconds warming_up = 1000;
  const Nanoseconds stretch = stopwatch_.stop(entered);
  mailbox_.thread.store(0, std::memory_order_release);
  unlogged_cpu_time_ += stretch;
  const bool counts = measures_compute_ && (!has_just_woken_ || stretch >= warming_up);
  has_just_woken_ = false;
  last_stretch_ = counts ? stretch : 0;
  add(last_stretch_);
  note_pace(last_stretch_);
}

void RankClock::note_pace(Nanoseconds stretch) {
  constexpr Nanoseconds shortest_watched = 5'000;
  if (stretch < shortest_watched) return;
  const std::uint32_t before = std::exchange(latest_pace_, trace::measure_pace());
  pace_.weighted_sum += static_cast<double>(stretch) * (before + latest_pace_) / 2;
  pace_.weight += static_cast<double>(stretch);
}

void RankClock::resume(std::uint32_t site) {
  thread_local const pid_t thread = gettid();
  if (std::exchange(has_waited_, false) && measures_compute_) {
    warmer_.begin_turn(site);
    latest_pace_ = trace::measure_pace();
  }
  mailbox_.computing_since.store(stopwatch_.start(), std::memory_order_release);
  mailbox_.thread.store(thread, std::memory_order_release);
}

void RankClock::add(Nanoseconds compute) {
  unlogged_.nanoseconds += compute;
  since_answer_ += compute;
}

void RankClock::sleep(Nanoseconds duration) {
  add(duration);
  pace_.is_irrelevant = true;
}

live::record::Compute RankClock::take_compute() {
  constexpr Nanoseconds longest_idle_lap = 2000;
  unlogged_.is_spin = is_polling_ && unlogged_cpu_time_ < longest_idle_lap * (unlogged_.polls + 1);
  unlogged_cpu_time_ = 0;
  if (pace_.weight > 0 && !pace_.is_irrelevant) {
    unlogged_.pace = static_cast<std::uint32_t>(pace_.weighted_sum / pace_.weight);
  }
  return std::exchange(unlogged_, {});
}

void RankClock::note_answer(Time now) {
  answered_ = now;
  note_reading(now);
  warmer_.end_turn(std::exchange(since_answer_, 0));
  has_just_woken_ = has_waited_ = true;
}

Time RankClock::read() {
  constexpr std::int64_t readings_of_timers = 100;
  constexpr std::int64_t readings_of_a_loop = 1000;
  if (++readings_ > readings_of_a_loop) add(std::max<Nanoseconds>(shortest_lap - last_stretch_, 0));
  pace_.is_irrelevant |= readings_ > readings_of_timers;
  has_just_woken_ = false;
  return note_reading(after(answered_, since_answer_));
}

Time RankClock::note_reading(Time now) {
  now = std::max(now, latest_reading_.load(std::memory_order_relaxed));
  latest_reading_.store(now, std::memory_order_relaxed);
  return now;
}

Time RankClock::read_aside() const {
  thread_local Time own;
  thread_local Nanoseconds cpu_time = Stopwatch::thread_time();
  const Nanoseconds before = std::exchange(cpu_time, Stopwatch::thread_time());
  own = after(own, measures_compute_ ? cpu_time - before : shortest_lap);
  return own = std::max(own, latest_reading_.load(std::memory_order_relaxed));
}

Time RankClock::after(Time start, Nanoseconds compute) const {
  const double picoseconds = 1e3 * static_cast<double>(compute) * compute_scale_;
  return Time(start.count() + static_cast<std::int64_t>(picoseconds));
}

bool RankClock::skips_poll() {
  constexpr Nanoseconds worth_a_hand_over = 10'000;
  constexpr std::int64_t share = 64;
  constexpr std::int64_t most_in_a_row = 1000;
  if (!is_polling_) return false;
  const Nanoseconds lap = std::max(last_stretch_, shortest_lap);
  add(lap - last_stretch_);
  polled_for_ += lap;
  const bool skips = lap < worth_a_hand_over && unlogged_.nanoseconds < polled_for_ / share &&
                     unlogged_.polls < most_in_a_row;
  if (skips) ++unlogged_.polls;
  return skips;
}

void RankClock::note_failed_poll() {
  is_polling_ = true;
  has_just_woken_ = false;
}

void RankClock::note_activity() {
  is_polling_ = false;
  polled_for_ = readings_ = 0;
}

}  // namespace tryst::mpi
