#pragma once

#include <span>
#include <string>
#include <vector>

#include "validate/fitting/rows/sampling.hpp"
#include "validate/fitting/rows/trials.hpp"

namespace tryst {

/// False where the user has said what the library chooses, with a file or with variables.
bool may_fit_selection(const CollectiveConfig& config);

/// Finds which algorithm explains each range of sizes of the undisclosed `rows`. Returns a value
/// for `collectives.selection`, which goes by `machine`'s for other calls. `limits` are
/// for all the simulations together.
std::string fit_selection(const Machine& machine, std::span<Row> rows, const SamplingLimits& limits,
                          Trials& trials);

}  // namespace tryst
