#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "collectives/planner.hpp"
#include "traces/model/trace.hpp"

namespace tryst::trace {

/// How a workload's compute was measured, if it was.
struct Measuring {
  /// As in a Header.
  std::string clock = Header().clock;
  /// An event's `pace` for each Compute in the rank's latest batch.
  std::function<std::span<const std::uint32_t>(Rank)> paces;
};

/// The trace of any workload: what its ranks did, and got, when `simulate` ran it.
Trace capture(const Workload& workload, Rank ranks, Planner& planner,
              const std::function<void(const Workload&)>& simulate,
              const Measuring& measuring = {});

}  // namespace tryst::trace
