#pragma once

#include <string>
#include <string_view>

#include "mapping/traffic.hpp"

namespace tryst {

/// Reads a Matrix Market matrix, or rows of source, destination and bytes with or without a header.
/// Rows for one pair add up. Throws InputError, naming `file` and the line.
TrafficMatrix parse_traffic(std::string_view text, const std::string& file);

/// As CSV that `parse_traffic` reads.
std::string format_traffic(const TrafficMatrix& traffic);

}  // namespace tryst
