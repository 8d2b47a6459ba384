#pragma once

#include "study/skeleton/ranks/run.hpp"

// A sweep has more passes on more ranks, and each rank has other peers in it. Made into one call,
// it is the same for every rank in every trace.
namespace tryst::skeleton {

/// Makes one call of each sweep that has at least three passes.
void find_sweeps(Run& run, Shapes& shapes);

/// For a smaller trace, in which a sweep may be too short to be told from other calls: makes one
/// call of each that is among `shapes` already.
void find_known_sweeps(Run& run, const Shapes& shapes);

Rank passes_of(Sweep::Range range, Rank line_size);

}  // namespace tryst::skeleton
