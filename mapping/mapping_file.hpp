#pragma once

#include <string>
#include <string_view>

#include "mapping/placement.hpp"
#include "topology/topology.hpp"

namespace tryst {

/// Reads one line per rank: its node's number, name or coordinates, and after coordinates perhaps
/// a slot. Throws InputError, naming `file` and the line, unless every rank gets a seat of its own.
Placement parse_mapping(std::string_view text, const std::string& file, std::int32_t ranks,
                        Seating seating, const Topology& topology);

/// Node numbers, or coordinates and slots if a node's ranks are not in the order of their slots.
std::string format_mapping(const Placement& placement, const Topology& topology);

/// A seat's coordinates and then its slot, with blanks between.
std::string format_coordinates(Seat seat, const Topology& topology);

}  // namespace tryst
