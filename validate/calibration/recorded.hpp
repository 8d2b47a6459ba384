#pragma once

#include "workload/program.hpp"

namespace tryst {

/// The same workload for so many ranks, without the cost of running its script each time. One that
/// needs an answer from the run, or is long, is returned as it is.
Workload recorded(Workload workload, Rank ranks);

}  // namespace tryst
