#pragma once

#include <string>

#include "study/tolerance/tolerance.hpp"

namespace tryst {

std::string tolerance_text(const Tolerance& tolerance);
std::string tolerance_json(const Tolerance& tolerance);
std::string tolerance_page(const Tolerance& tolerance);

}  // namespace tryst
