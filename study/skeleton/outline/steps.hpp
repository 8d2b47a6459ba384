#pragma once

#include <cstddef>
#include <vector>

#include "study/skeleton/ranks/sequence.hpp"

namespace tryst::skeleton {

/// Where each step of a main loop starts among a sequence's items, and where the last one ends.
using Cuts = std::vector<std::size_t>;

/// Each is empty if there is none. A cut falls where no message is under way, so that a pattern may
/// take any number of steps.
struct Loops {
  /// Wherever a step could end. What lies from one to the next is a phrase.
  Cuts quiet;
  Cuts main;
  /// A loop that has the main one within it.
  Cuts outer;
};

Loops find_loops(const Sequence& sequence, const Shapes& shapes);

}  // namespace tryst::skeleton
