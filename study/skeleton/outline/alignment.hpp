#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "study/skeleton/outline/statement.hpp"

namespace tryst::skeleton {

/// One move on a way through an outline.
struct Move {
  static constexpr std::int32_t none = -1;

  /// None for an item that the outline does not have.
  std::int32_t statement = none;
  /// None for an end of a block.
  std::int32_t item = none;
};

/// The way through `outline` that agrees best with `items`. It may take a loop any number of
/// times, and pass over a `when` block. It leaves out the calls that it skips. Given the `grid` of
/// another trace, calls are compared as they would be seen there, and otherwise exactly.
///
/// Each call that is skipped or missing costs 1, and a size that is e times too large or too small
/// costs `size_weight`. Throws an InputError with no location if both are too long.
std::vector<Move> align(const Outline& outline, std::span<const Item> items, const Grid* grid,
                        const Shapes& shapes, double size_weight);

}  // namespace tryst::skeleton
