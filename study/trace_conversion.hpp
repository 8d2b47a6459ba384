#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "study/scenario.hpp"
#include "traces/formats.hpp"

// These throw InputError, or DeadlockError if the workload has to be simulated and cannot finish.
namespace tryst {

/// A trace as it is, even if cut short. Any other workload is simulated to give one.
trace::Trace trace_of(const ScenarioRequest& request);

/// Writes any workload in `format`. Returns warnings.
std::vector<std::string> convert_workload(const ScenarioRequest& request, trace::Format format,
                                          const std::filesystem::path& output);

}  // namespace tryst
