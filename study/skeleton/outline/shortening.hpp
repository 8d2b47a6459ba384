#pragma once

#include "study/skeleton/outline/statement.hpp"

// These make an outline that has its samples shorter, at little cost to its time.
namespace tryst::skeleton {

/// Set-up and the final report make dozens of small collectives in a row. Those of one kind become
/// a loop with their mean size.
void pool_small_collectives(Outline& outline, Shapes& shapes);

/// Adds each short stretch of compute to a longer one in its block.
void pool_short_compute(Outline& outline, const Shapes& shapes);

}  // namespace tryst::skeleton
