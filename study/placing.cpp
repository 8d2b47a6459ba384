#include "study/placing.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "machine/binding.hpp"
#include "study/mapping_script/script.hpp"

namespace tryst {
namespace {

void bind_as_mapped(Machine& machine, const SettingTexts& settings, const std::string& file,
                    PlacementNotes& notes) {
  if (binding_table(machine, static_cast<std::int32_t>(notes.cores.size())) == notes.cores) return;
  if (std::ranges::count(settings, "node.bind", &SettingTexts::value_type::first) > 0) {
    notes.warn(fmt::format("{}: --bind replaces the cores that this file gives its ranks.", file));
    return;
  }
  set_parameter(machine, "node.bind", {binding_with(notes.cores)},
                {.origin = Origin::set, .where = {file}});
}

}  // namespace

NodeCores cores_of(const NodeConfig& node) {
  return {node.cores == unlimited_count ? 0 : node.cores, node.sockets};
}

Placement place_and_bind(PlacementRequest request, Machine& machine, const SettingTexts& settings,
                         const Topology& topology, const Limits& limits,
                         std::vector<std::string>& warnings) {
  PlacementNotes notes;
  request.notes = &notes;
  request.cores = cores_of(machine.node);
  Placement placement = is_mapping_script(request.mapping)
                            ? place_by_script(request, topology, limits)
                            : place_ranks(request, topology);
  if (!notes.cores.empty()) bind_as_mapped(machine, settings, request.mapping, notes);
  const Provenance names = machine.provenance_of("topology.host_list");
  if (notes.used_host_list && names.origin == Origin::assumed) {
    notes.warn(
        fmt::format("Where these hosts are is a guess: topology.host_list is assumed ({}). Import "
                    "the fabric to be sure.",
                    names.source));
  }
  std::ranges::move(notes.warnings, std::back_inserter(warnings));
  return placement;
}

}  // namespace tryst
