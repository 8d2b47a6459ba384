#include "mapping/mapping_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/formats/core_list.hpp"

namespace tryst {

std::string format_coordinates(Seat seat, const Topology& topology) {
  return fmt::format("{} {}", fmt::join(topology.coordinates(seat.node), " "), seat.slot);
}

std::string binding_comment(std::span<const std::int32_t> cores) {
  return are_first_cores(cores) ? ""
                                : fmt::format("{} {}\n", binding_mark, format_core_list(cores));
}

std::string format_mapping(const Placement& placement, const Topology& topology,
                           std::span<const std::int32_t> cores) {
  Placement in_order = placement;
  renumber_slots(in_order);
  const bool needs_slots = in_order != placement;
  std::string text =
      fmt::format("{}{}\n{}", mapping_banner, mapping_format, binding_comment(cores));
  for (const Seat& seat : placement) {
    text += needs_slots ? format_coordinates(seat, topology) : std::to_string(seat.node);
    text += '\n';
  }
  return text;
}

}  // namespace tryst
