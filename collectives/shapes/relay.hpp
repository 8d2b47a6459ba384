#pragma once

#include <cstdint>

#include "collectives/shapes/trees.hpp"

namespace tryst::coll {

/// MPI_Isend to all children and one wait, or MPI_Send to each.
enum class Sends : std::uint8_t { together, in_turn };

/// Passes `extent` of the output down a tree. A segment moves on while the next arrives.
Schedule relay_down(Task task, TreeShape shape, Extent extent, Sends sends);

/// Reduces the input up a tree, in segments, into the output of the tree's root.
Schedule reduce_up(Task task, TreeShape shape);

}  // namespace tryst::coll
