#pragma once

#include <string>

#include "workload/operation.hpp"

namespace tryst {

/// Any call, short enough for a picture: "isend(to 1, 64 KiB)".
std::string short_text_of(const Operation& operation);

}  // namespace tryst
