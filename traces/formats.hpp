#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "traces/convert/collective_model.hpp"
#include "traces/model/trace.hpp"
#include "workload/pattern.hpp"

// Traces of every format, by their path. All of this throws InputError.
namespace tryst::trace {

enum class Format : std::uint8_t { tryst, goal, otf2, simgrid };

inline constexpr auto format_names =
    std::to_array<std::string_view>({"tryst", "goal", "otf2", "simgrid"});

/// Whether it is for `read_trace`: any folder but Chakra's, an OTF2 anchor, or SimGrid's index or
/// actions.
bool is_trace(const std::filesystem::path& path);

Trace read_trace(const std::filesystem::path& path, const Limits& limits = {});

Workload load_replay(const std::filesystem::path& path, const PatternParameters& parameters,
                     const Limits& limits = {});

/// Throws what `write_trace` would about the things that are at `path` now.
void check_destination(Format format, const std::filesystem::path& path);

/// Replaces `path` whole or not at all: a file for GOAL, and a folder for the others. The model
/// expands the collectives that the format lacks. Returns what the format could not hold.
std::vector<std::string> write_trace(const Trace& trace, Format format,
                                     const std::filesystem::path& path,
                                     const CollectiveModel& model);

}  // namespace tryst::trace
