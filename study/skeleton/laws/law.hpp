#pragma once

#include <cstdint>
#include <span>

#include "study/skeleton/grid/grid.hpp"

namespace tryst::skeleton {

/// A function of a grid: the product of the factors that are set.
struct Term {
  /// The number of ranks, to the power of so many sixths.
  int sixths = 0;
  /// The base-2 logarithm of the number of ranks.
  bool has_logarithm = false;
  /// The extents of these axes.
  Axes times = 0;
  /// One over the extents of these axes: a rank's share of a side of the domain.
  Axes over = 0;
  /// The same, with the law's `margin` added to each: a side with its ghost cells.
  Axes padded = 0;

  friend auto operator<=>(const Term&, const Term&) = default;
};

/// constant + factor * term
struct Law {
  double constant = 0;
  double factor = 0;
  Term term;
  double margin = 0;

  bool is_constant() const { return factor == 0; }
  double at(const Grid& grid) const;
};

struct Observation {
  Grid grid;
  double value = 0;
};

enum class Quantity : std::uint8_t { size, time, count };

/// As in Extra-P, the law that best predicts each observation from the others, where a plainer law
/// wins unless it is clearly worse. `face` has the axes that the quantity is likely to shrink with,
/// such as the two that a halo's face spans. With no observation, the law is zero.
Law fit_law(std::span<const Observation> observations, Quantity quantity, Axes face);

}  // namespace tryst::skeleton
