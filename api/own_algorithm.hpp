#pragma once

#include "api/tryst.hpp"
#include "collectives/planner.hpp"

namespace tryst {

/// A user's algorithm as the planner needs it. Throws InputError if there is no such collective.
OwnAlgorithm make_own_algorithm(const api::Algorithm& algorithm);

}  // namespace tryst
