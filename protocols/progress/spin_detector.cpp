#include "protocols/progress/spin_detector.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "sim/containers/flat_map.hpp"

namespace tryst {
namespace {

bool is_power_of_two(std::int64_t count) {
  return std::has_single_bit(static_cast<std::uint64_t>(count));
}

}  // namespace

bool SpinDetector::note_failure(const Thread& thread, std::uint64_t subject) {
  const Process& process = nodes_.process_of(thread);
  const std::uint32_t activity = process.arrivals + process.completions;
  Spin& spin = spins_[pair_key(thread.process, thread.thread)];
  if (spin.clock != thread.clock || spin.rank_activity != activity) spin = {thread.clock, activity};
  spin.has_polled = true;
  ++failures_;

  // Only a program that is asked for more can go on for ever.
  if (process.batch->is_last || thread.thread > 0) return false;
  if (++spin.failures == 1 || subject != spin.anchor) {
    if (is_power_of_two(spin.failures)) spin.anchor = subject;
    return false;
  }
  ++spin.laps;
  if (repeats_state(thread, spin)) return true;
  const std::uint64_t line = pair_key(thread.process, thread.line & ~outside_region);
  spin.sleeps_in_doubt =
      spin.laps >= (spinning_lines_.contains(line) ? laps_once_known : patience_);
  if (spin.sleeps_in_doubt) spinning_lines_.insert(line);
  return spin.sleeps_in_doubt;
}

/// The state is compared at each power of two of laps and at the next, since finding it is dear.
bool SpinDetector::repeats_state(const Thread& thread, Spin& spin) {
  if (spin.laps < 2 || (!is_power_of_two(spin.laps) && !is_power_of_two(spin.laps - 1))) {
    return false;
  }
  std::optional<std::uint64_t> state = program_.fingerprint(thread.rank);
  if (state) state = mix_bits(*state) + thread.next_operation;
  return std::exchange(spin.state, state) == state && state.has_value();
}

bool SpinDetector::have_all_polled() {
  bool have_all = true;
  for (ProcessIndex process = 0; have_all && process < nodes_.size(); ++process) {
    for (const Thread& thread : nodes_.threads_of(process)) {
      if (thread.wakes_at == Time::max()) continue;
      const auto spin = spins_.find(pair_key(process, thread.thread));
      have_all = have_all && spin != spins_.end() && spin->second.has_polled;
    }
  }
  for (auto& [thread, spin] : spins_) spin.has_polled = false;
  return have_all;
}

bool SpinDetector::has_doubtful_sleeper() const {
  return std::ranges::any_of(spins_, [&](const auto& entry) {
    const Process& process = nodes_.processes[entry.first >> 32];
    return entry.second.sleeps_in_doubt && process.main.state == Thread::State::running &&
           entry.second.rank_activity == process.arrivals + process.completions;
  });
}

}  // namespace tryst
