#pragma once

#include <array>
#include <string_view>

namespace tryst {

/// Each has a folder of seeds. `measurements` is all that `calibrate --from` takes, and `hwloc` a
/// node's description.
inline constexpr auto fuzzed_readers = std::to_array<std::string_view>(
    {"tryst", "goal", "otf2", "simgrid", "chakra", "measurements", "hwloc"});

/// Gives the bytes to a reader, and draws every operation of what it accepts. Tells
/// whether it did accept them. Anything but an InputError on the way is a bug.
bool read_any_bytes(std::string_view reader, std::string_view bytes);

}  // namespace tryst
