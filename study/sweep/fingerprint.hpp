#pragma once

#include <cstdint>
#include <vector>

#include "study/sweep/grid.hpp"

namespace tryst {

/// A hash of all that decides a run's result: its request, the contents of the files that this
/// names, and the program itself.
using Fingerprint = std::uint64_t;

/// By point.
std::vector<Fingerprint> fingerprints_of(const SweepGrid& grid);

}  // namespace tryst
