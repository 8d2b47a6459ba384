#pragma once

#include <string>

#include "study/skeleton/laws/model.hpp"

namespace tryst::skeleton {

/// The parameters, the grid and the functions that `code` uses, and no others.
std::string definitions_for(const Model& model, const std::string& code);

}  // namespace tryst::skeleton
