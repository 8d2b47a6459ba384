#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/units.hpp"
#include "workload/rank.hpp"

namespace tryst {

/// One of a rank's calls, as much as tells it from the others. Polls that find nothing are best
/// left out, since their number changes from step to step.
struct LoopCall {
  /// Equal for the same function at the same site.
  std::uint32_t place = 0;
  /// Or any other number that tells the calls of one place within a step apart.
  Rank peer = 0;
  /// Before the call.
  Time compute;
};

/// Positions in a rank's calls.
struct MainLoop {
  /// The first call of each step. Steps may differ, as when every tenth writes output.
  std::vector<std::size_t> steps;
  /// After the last call of the last step.
  std::size_t end = 0;
};

/// The loop that holds most of the calls and the compute, if any has three steps. Of nested loops
/// it is the innermost whose steps are mostly alike, and each of which has its share of compute.
std::optional<MainLoop> find_main_loop(std::span<const LoopCall> calls);

}  // namespace tryst
