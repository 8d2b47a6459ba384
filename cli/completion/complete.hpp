#pragma once

#include <string_view>

#include "cli/completion/vocabulary.hpp"

namespace tryst::cli {

/// What could stand for the last word of `line`, a command line up to the cursor.
Completions complete(const Syntax& top, std::string_view line);

}  // namespace tryst::cli
