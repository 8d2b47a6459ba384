#pragma once

#include <span>
#include <vector>

#include "study/skeleton/laws/law.hpp"
#include "study/skeleton/outline/statement.hpp"

namespace tryst::skeleton {

/// A statement's numbers, as laws of the grid. Times are in seconds.
struct Laws {
  Law bytes;
  Law passes;
  Law compute;
  Law root_compute;
  Law pass_compute;
  /// The standard deviation of the compute, as a share of its mean.
  double spread = 0;
};

/// One for each statement. `grids` are those of its samples.
std::vector<Laws> fit_laws(const Outline& outline, std::span<const Grid> grids,
                           const Shapes& shapes);

}  // namespace tryst::skeleton
