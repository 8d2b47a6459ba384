#pragma once

#include <filesystem>

#include "workload/program.hpp"

namespace tryst {

/// Reads a schedule in GOAL, the text format of LogGOPSim. Throws InputError.
Workload read_goal(const std::filesystem::path& file, const Limits& limits = {});

/// Whether the file's first word is GOAL's.
bool looks_like_goal(const std::filesystem::path& file);

}  // namespace tryst
