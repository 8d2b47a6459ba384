#pragma once

#include <cstdint>
#include <vector>

namespace tryst {

struct SamplingLimits {
  /// For all that are taken, and for any one.
  std::int64_t total = 0;
  std::int64_t each = 0;
  /// So many of each series are taken besides the total.
  std::size_t least = 0;
};

/// Takes the efforts of each series' members, and returns the indices of an affordable sample,
/// ascending. It is spread over each series, and a cheap series gets more than a dear one.
std::vector<std::vector<std::size_t>> spread_sample(
    const std::vector<std::vector<std::int64_t>>& efforts, const SamplingLimits& limits);

}  // namespace tryst
