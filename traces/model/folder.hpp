#pragma once

#include <filesystem>

#include "traces/format/tail.hpp"
#include "traces/model/trace.hpp"

namespace tryst::trace {

/// Whether it is a folder with a rank's file in it.
bool is_trace_folder(const std::filesystem::path& folder);

/// Throws InputError.
Trace read_folder(const std::filesystem::path& folder, const Limits& limits = {});

/// For a folder that has just been recorded: it also saves what the program's files tell of the
/// call sites, so that the trace does not depend on them.
Trace read_recording(const std::filesystem::path& folder);

/// Puts a file for each rank into a folder that exists. Throws InputError.
void write_folder(const Trace& trace, const std::filesystem::path& folder);

}  // namespace tryst::trace
