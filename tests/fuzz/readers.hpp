#pragma once

#include <string_view>

#include "traces/formats.hpp"

namespace tryst {

/// Gives the bytes to a format's reader, and draws every operation of what it accepts. Tells
/// whether it did accept them. Anything but an InputError on the way is a bug.
bool read_any_bytes(trace::Format format, std::string_view bytes);

}  // namespace tryst
