#pragma once

#include <vector>

#include "workload/rank.hpp"

namespace tryst {

/// `count` factors of `product`, largest first and as close to each other as they can be: the
/// largest is as small as possible, then the next. It is what MPI_Dims_create asks for.
std::vector<Rank> balanced_factors(Rank product, int count);

}  // namespace tryst
