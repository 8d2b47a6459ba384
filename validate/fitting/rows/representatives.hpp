#pragma once

#include <cstdint>
#include <vector>

#include "validate/fitting/rows/rows.hpp"

namespace tryst {

/// A row that also stands for those like it.
struct Representative {
  const Row* row = nullptr;
  /// Of all those rows together.
  double weight = 1;
};

/// Rows that cost at most `effort` together, or else one, and leave the others as near as can be to
/// one of them. A dear row is taken if no cheap one is like it: without such rows, a fit may
/// explain the short messages with links that the long ones rule out.
std::vector<Representative> representatives_of(const std::vector<const Row*>& rows,
                                               std::int64_t effort);

}  // namespace tryst
