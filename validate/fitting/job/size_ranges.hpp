#pragma once

#include <optional>
#include <vector>

#include "sim/units.hpp"
#include "workload/rank.hpp"

namespace tryst {

/// How well each candidate algorithm explains one measured call.
struct Evidence {
  Bytes size;
  Rank ranks = 0;
  /// Logarithms of the simulated over the measured time. The first candidate is the library's own
  /// table, and one that is out of the question has none.
  std::vector<std::optional<double>> errors;
  double weight = 1;
  /// The index of the same call on the next smaller job.
  std::optional<std::size_t> smaller;
};

struct SizeRange {
  std::size_t candidate = 0;
  /// Its largest measured size.
  Bytes last;
  /// `last` is the size of all ranks' blocks together.
  bool is_by_total = false;
};

/// The few ranges of sizes, each with one candidate, that explain the calls best. A table changes
/// its choices as jobs grow, so it keeps its ranges only if it explains most of the calls.
std::vector<SizeRange> best_ranges(const std::vector<Evidence>& evidence, bool may_go_by_total);

}  // namespace tryst
