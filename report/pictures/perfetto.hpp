#pragma once

#include <span>
#include <string>

#include "study/timeline/recorded_run.hpp"

namespace tryst {

/// A trace in Chrome's JSON format, which ui.perfetto.dev opens. Each rank is a process, and each
/// packet a flow.
std::string perfetto_trace(std::span<const RecordedRun> runs);

}  // namespace tryst
