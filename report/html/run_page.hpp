#pragma once

#include <span>
#include <string>

#include "study/timeline/recorded_run.hpp"

namespace tryst {

/// The page of one run, or of two side by side, of which the second differs by the options in
/// `versus`. They must have been recorded with their totals.
std::string run_page(std::span<const RecordedRun> runs, const std::string& versus);

}  // namespace tryst
