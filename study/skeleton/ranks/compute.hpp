#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "study/skeleton/ranks/sequence.hpp"

namespace tryst::skeleton {

/// Fills in the ranks' loads and the items' work. `items` has, for each call of each rank, its
/// position among the sequence's items, or a negative number.
void measure_compute(Sequence& sequence, const Run& run,
                     std::span<const std::vector<std::int32_t>> items);

}  // namespace tryst::skeleton
