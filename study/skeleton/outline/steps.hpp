#pragma once

#include <cstddef>
#include <vector>

#include "study/skeleton/ranks/sequence.hpp"

namespace tryst::skeleton {

/// Where each step of a main loop starts among a sequence's items, and where the last one ends.
using Cuts = std::vector<std::size_t>;

/// Ways to cut the sequence into steps, one for each number of steps. Those that describe it most
/// briefly come first. A cut falls where no message is under way, so that a pattern may take any
/// number of steps.
std::vector<Cuts> ways_to_cut(const Sequence& sequence, const Shapes& shapes);

}  // namespace tryst::skeleton
