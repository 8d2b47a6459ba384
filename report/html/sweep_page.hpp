#pragma once

#include <string>

#include "study/sweep/sweep.hpp"

namespace tryst {

/// For `SweepCallbacks::draw`: what the page shows of one run, in JSON.
std::string sweep_chart(const RecordedRun& run);

/// page/sweep/points.js describes its data.
std::string sweep_page(const Sweep& sweep);

}  // namespace tryst
