#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "workload/loops/loop_calls.hpp"
#include "workload/program.hpp"

namespace tryst {

/// The name of the main loop as a region.
inline constexpr std::string_view loop_region = "loop";

/// A moment in a rank's operations: after so many of the calls that `is_loop_call` counts, and
/// then so much compute.
struct CallMoment {
  std::size_t calls = 0;
  Time compute;
};

/// Where a rank's main loop lies.
struct LoopExtent {
  CallMoment start;
  CallMoment end;
  std::int64_t steps = 0;
};

/// Only calls can be seen, so compute at either end is the loop's as far as it is between steps.
std::optional<LoopExtent> find_loop_extent(const LoopCalls& calls);

/// The same workload, in which each rank that has an extent opens and closes `loop_region` there.
Workload with_loop_region(Workload workload, std::vector<std::optional<LoopExtent>> extents);

}  // namespace tryst
