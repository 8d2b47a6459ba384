#pragma once

#include <optional>
#include <vector>

#include "validate/calibration/least_squares.hpp"

namespace tryst {

struct Uncertainty {
  /// Half the width of the 95% interval. Infinite if the errors do not bound the value.
  double margin = 0;
  /// If other values can all but stand in for this one, the one that is most like it.
  std::optional<std::size_t> twin;
};

/// For each value of `fit`, from the errors that are left and how they change near it.
std::vector<Uncertainty> uncertainties_of(const Fit& fit);

}  // namespace tryst
