#pragma once

#include <filesystem>
#include <string_view>

#include "report/formats/json.hpp"
#include "report/lessons/markdown.hpp"

namespace tryst {

/// Runs the block's commands with bash, in a copy of `folder`, and gives the data of the sweep's
/// page that they write. Throws InputError.
Json sweep_of(const SlidersBlock& block, const std::filesystem::path& folder);

/// Throws an InputError with no location, unless each KEY=VALUE in `settings` is one of the
/// sweep's.
void check_slider_settings(const Json& sweep, std::string_view settings);

}  // namespace tryst
