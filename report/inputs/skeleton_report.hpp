#pragma once

#include <string>

#include "study/skeleton/skeleton.hpp"

namespace tryst {

/// `file` is where the pattern was written.
std::string skeleton_text(const Skeleton& skeleton, const std::string& file);
std::string skeleton_json(const Skeleton& skeleton, const std::string& file);

}  // namespace tryst
