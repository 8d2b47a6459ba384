#pragma once

#include <cstdint>
#include <vector>

#include "traces/noise/stretches.hpp"

namespace tryst::trace {

/// A core is slower while its other hardware thread is busy, which no clock shows. An event's
/// `pace` tells when that was so, and the trace itself by how much it slowed the program.
class CoreSharing {
 public:
  explicit CoreSharing(const Trace& trace);

  /// What the stretch would have taken on a core of its own.
  Time own_time(Rank rank, const Stretch& stretch) const;

  /// From 0 to 1.
  double shared_part(Rank rank, const Stretch& stretch) const;
  /// Of compute on a shared core, as a factor.
  double slowdown() const { return slowdown_; }

 private:
  /// For each rank, the best of its host.
  std::vector<std::uint32_t> best_paces_;
  double slowdown_ = 1;
};

}  // namespace tryst::trace
