#pragma once

#include <cstdint>
#include <map>
#include <set>

#include "protocols/core/strand.hpp"

namespace tryst {

/// Recognises loops of failing tests and probes, which would otherwise never end.
class SpinDetector {
 public:
  /// Thrown when all ranks only poll or wait, and nothing is left that could change that.
  struct EndlessPolling {};

  explicit SpinDetector(Engine& engine) : engine_(engine) {}

  /// Tells whether the strand is in a loop that takes no time, and so should sleep.
  bool note_failure(const Strand& strand, std::uint64_t subject);

  /// Wakes the strands that sleep in a loop and gives each, once, many laps to leave it.
  bool retry();

 private:
  /// A loop may test many things, so a lap is from one of them, the anchor, to the same again.
  /// As in Brent's cycle finding, the anchor moves at each power of two until it recurs.
  struct Spin {
    Time clock = Time::max();
    std::uint32_t rank_activity = 0;
    std::uint64_t anchor = 0;
    std::int64_t failures = 0;
    std::int64_t laps = 0;
    bool is_asleep = false;
    bool is_retried = false;
    std::int64_t last_round = -1;
  };

  /// A short loop of tests may end by itself, so a line must spin for long before it first sleeps.
  static constexpr std::int64_t laps_at_first = 1000;
  static constexpr std::int64_t laps_once_known = 16;
  static constexpr std::int64_t laps_on_retry = 100'000;
  static constexpr std::int64_t polls_per_round = 1 << 18;

  void end_round();

  Engine& engine_;
  std::map<StrandId, Spin> spins_;
  std::set<std::uint32_t> spinning_lines_;
  std::int64_t failures_ = 0;
  std::int64_t quiet_rounds_ = 0;
  std::int64_t departures_ = 0;
};

}  // namespace tryst
