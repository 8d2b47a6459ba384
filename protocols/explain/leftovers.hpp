#pragma once

#include <string>
#include <vector>

#include "protocols/core/ids.hpp"

namespace tryst {

/// At the end of a job: a warning for each line whose messages were never received, or whose
/// receives got none, or whose requests were never waited for.
std::vector<std::string> describe_leftovers(Engine& engine);

}  // namespace tryst
