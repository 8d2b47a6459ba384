#pragma once

#include <span>
#include <vector>

#include "study/machine/machine.hpp"
#include "validate/calibration/unknowns.hpp"
#include "validate/measurements/measurements.hpp"

namespace tryst {

/// Fits the eager limit and the costs of the way that `cases` share: within a node, or between
/// nodes. `warnings` gets what they cannot tell.
std::vector<Assignment> fit_way(const Machine& base, std::span<const MeasuredCase> cases,
                                std::vector<std::string>& warnings);

}  // namespace tryst
