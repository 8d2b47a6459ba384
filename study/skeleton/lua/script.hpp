#pragma once

#include <string>

#include "study/skeleton/laws/model.hpp"

namespace tryst::skeleton {

/// The whole pattern. `name` is that of the largest trace.
std::string script_of(const Model& model, const std::string& name);

}  // namespace tryst::skeleton
