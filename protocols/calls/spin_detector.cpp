#include "protocols/calls/spin_detector.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "protocols/core/engine.hpp"

namespace tryst {

bool SpinDetector::note_failure(const Strand& strand, std::uint64_t subject) {
  const Endpoint& endpoint = engine_.endpoints[strand.rank];
  const std::uint32_t activity = endpoint.arrivals + endpoint.completions;
  Spin& spin = spins_[strand.id];
  if (spin.clock != strand.clock || spin.rank_activity != activity) spin = {strand.clock, activity};

  spin.last_round = failures_ / polls_per_round;
  if (++failures_ % polls_per_round == 0) end_round();

  ++spin.failures;
  if (spin.failures > 1 && subject == spin.anchor) {
    const std::int64_t patience =
        spinning_lines_.contains(strand.line) ? laps_once_known : laps_at_first;
    spin.is_asleep = ++spin.laps >= (spin.is_retried ? laps_on_retry : patience);
    if (spin.is_asleep) spinning_lines_.insert(strand.line);
    return spin.is_asleep;
  }
  if (std::has_single_bit(static_cast<std::uint64_t>(spin.failures))) spin.anchor = subject;
  return false;
}

bool SpinDetector::retry() {
  bool has_woken = false;
  for (auto& [id, spin] : spins_) {
    Strand& strand = engine_.strands[id];
    if (!std::exchange(spin.is_asleep, false) || spin.is_retried || !strand.is_parked) continue;
    spin.is_retried = has_woken = true;
    spin.clock = std::max(strand.clock, engine_.events.now());
    engine_.progress.resume_at(strand, spin.clock);
  }
  return has_woken;
}

/// A round is quiet if no packet moved in it, and every strand that is still going polled in vain.
void SpinDetector::end_round() {
  const Transport& transport = engine_.transport;
  const std::int64_t round = (failures_ / polls_per_round) - 1;
  bool is_quiet = std::exchange(departures_, transport.departures()) == transport.departures() &&
                  transport.arrivals() == transport.departures();
  for (StrandId id = 0; is_quiet && id < engine_.strands.extent(); ++id) {
    const auto spin = spins_.find(id);
    is_quiet = engine_.strands[id].wakes_at == Time::max() ||
               (spin != spins_.end() && spin->second.last_round == round);
  }
  quiet_rounds_ = is_quiet ? quiet_rounds_ + 1 : 0;
  if (quiet_rounds_ * polls_per_round > engine_.options.limits.idle_polls) throw EndlessPolling();
}

}  // namespace tryst
