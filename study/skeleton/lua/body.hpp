#pragma once

#include "study/skeleton/laws/model.hpp"
#include "study/skeleton/lua/listing.hpp"

namespace tryst::skeleton {

/// The statements of the pattern. They use names that `definitions_for` gives.
Listing body_of(const Model& model);

/// The distinct rules that list their steps. The pattern has them in the list `listed`.
std::vector<When> listed_steps(const Outline& outline);

}  // namespace tryst::skeleton
