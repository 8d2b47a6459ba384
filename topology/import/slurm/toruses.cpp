#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/formats/host_list.hpp"
#include "sim/text.hpp"
#include "topology/import/slurm/topologies.hpp"
#include "topology/import/wiring.hpp"
#include "topology/topology.hpp"

namespace tryst::importers {
namespace {

std::int64_t cells_in(const SlurmPoint& dims) {
  constexpr std::int64_t most = std::int64_t{1} << 20;
  const bool are_sane = std::ranges::min(dims) >= 1 && std::ranges::max(dims) <= most;
  if (are_sane && dims[0] * dims[1] * dims[2] <= most) return dims[0] * dims[1] * dims[2];
  throw InputError(fmt::format("the sizes {} must be at least 1, and their product at most {}",
                               fmt::join(dims, "x"), with_commas(most)));
}

void fill_region(const SlurmTorus::Region& region, const SlurmPoint& dims,
                 std::vector<std::string>& cells) {
  const auto& [where, anchor, box, list] = region;
  const std::vector<std::string> nodes = expand_host_list(list);
  if (std::ssize(nodes) != cells_in(box)) {
    throw InputError(fmt::format("it names {}, but {} has room for {}",
                                 counted(std::ssize(nodes), "node"), fmt::join(box, "x"),
                                 cells_in(box)));
  }
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    if (anchor[axis] < 0 || anchor[axis] > dims[axis] - box[axis])
      throw InputError("this region leaves its torus");
  }
  for (std::int64_t i = 0; i < std::ssize(nodes); ++i) {
    const std::int64_t x = anchor[0] + i % box[0];
    const std::int64_t y = anchor[1] + i / box[0] % box[1];
    const std::int64_t z = anchor[2] + i / box[0] / box[1];
    std::string& cell = cells[x + dims[0] * (y + dims[1] * z)];
    if (!cell.empty())
      throw InputError(fmt::format("{} and {} are both at ({},{},{})", cell, nodes[i], x, y, z));
    cell = nodes[i];
  }
}

/// The node at each point, with x varying fastest. Empty where there is none.
std::vector<std::string> nodes_by_cell(const SlurmTorus& torus) {
  std::vector<std::string> cells(located(torus.where, [&] { return cells_in(torus.dims); }));
  for (const auto& region : torus.regions)
    located(region.where, [&] { fill_region(region, torus.dims, cells); });
  std::set<std::string_view> seen;
  for (const std::string& node : cells) {
    if (!node.empty() && !seen.insert(node).second)
      throw InputError(torus.where, node + " is in it twice");
  }
  if (seen.empty()) throw InputError(torus.where, "it names no nodes");
  return cells;
}

/// A regular torus has no empty place before its last node, so this one is written out.
ImportedFabric torus_with_gaps(const TopologyConfig& whole, const std::vector<std::string>& cells) {
  const auto torus = make_topology(whole);
  FabricGraph graph;
  for (SwitchId at = 0; at < torus->switch_count(); ++at) {
    graph.switches.push_back(torus->switch_name(at));
    for (const LinkId id : torus->links_from(at)) {
      const SwitchId to = torus->link(id).value().to;
      if (at < to) graph.cables.push_back({graph.switches.back(), torus->switch_name(to)});
    }
    if (cells[at].empty()) continue;
    graph.hosts.push_back(cells[at]);
    graph.cables.push_back({cells[at], graph.switches.back()});
  }
  ImportedFabric fabric = as_fabric(std::move(graph));
  fabric.notes.emplace_back(
      "Some points of the torus have no node, so it became a graph, whose routes are shortest but "
      "not in "
      "dimension order.");
  return fabric;
}

ImportedFabric torus_fabric(const SlurmTorus& torus) {
  std::vector<std::string> cells = nodes_by_cell(torus);
  TopologyConfig topology{.kind = TopologyKind::torus};
  topology.dims.assign(torus.dims.rbegin() + (torus.is_ring ? 2 : 0), torus.dims.rend());
  while (cells.back().empty()) cells.pop_back();
  if (std::ranges::count(cells, "") > 0) {
    cells.resize(cells_in(torus.dims));
    return torus_with_gaps(topology, cells);
  }
  if (std::ssize(cells) < cells_in(torus.dims)) topology.nodes = std::ssize(cells);
  topology.graph.hosts = std::move(cells);
  return {.topology = std::move(topology)};
}

std::int64_t nodes_in(const SlurmTorus& torus) {
  std::int64_t nodes = 0;
  for (const auto& region : torus.regions)
    nodes += located(region.where, [&] { return cells_in(region.dims); });
  return nodes;
}

}  // namespace

SlurmTorus slurm_ring(const Location& where, const std::string& name, const std::string& nodes) {
  const std::int64_t size = located(where, [&] { return std::ssize(expand_host_list(nodes)); });
  if (size == 0) return {.where = where, .name = name, .dims = {1, 1, 1}, .is_ring = true};
  return {where, name, {size, 1, 1}, {{where, {}, {size, 1, 1}, nodes}}, true};
}

ImportedFabric fabric_of(const std::vector<SlurmTorus>& toruses, const std::string& name,
                         const Source& source) {
  if (toruses.empty()) throw InputError({source.file}, "it names no nodes");
  const auto kept = name.empty() ? std::ranges::max_element(toruses, {}, nodes_in)
                                 : std::ranges::find(toruses, name, &SlurmTorus::name);
  std::vector<std::string> others;
  std::int64_t their_nodes = 0;
  for (auto other = toruses.begin(); other != toruses.end(); ++other) {
    if (other == kept) continue;
    others.push_back(other->name);
    their_nodes += nodes_in(*other);
  }
  const std::string left_out = toruses[0].is_ring ? counted_names(others, "ring", "rings")
                                                  : counted_names(others, "torus", "toruses");
  if (kept == toruses.end()) {
    throw InputError({source.file},
                     fmt::format("nothing is named \"{}\"; it has {}", name, left_out));
  }
  ImportedFabric fabric = torus_fabric(*kept);
  fabric.is_chosen_by_name = true;
  if (!others.empty()) {
    fabric.notes.push_back(fmt::format(
        "Left out, since no cable joins them to {}: {} with {}. --name chooses another.",
        kept->name, left_out, counted(their_nodes, "node")));
  }
  return fabric;
}

}  // namespace tryst::importers
