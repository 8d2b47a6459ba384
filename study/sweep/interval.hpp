#pragma once

#include <optional>
#include <span>

namespace tryst {

struct MeanInterval {
  double mean = 0;
  /// Half the width of Student's 95% interval for the mean. One sample gives none.
  std::optional<double> margin;
  double least = 0;
  double most = 0;
};

/// There is at least one sample.
MeanInterval mean_interval(std::span<const double> samples);

}  // namespace tryst
