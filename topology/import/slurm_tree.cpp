#include "topology/import/slurm_tree.hpp"

#include <map>
#include <set>

#include <fmt/core.h>

#include "sim/host_list.hpp"

namespace tryst::importers {
namespace {

constexpr std::size_t most_slurm_cables = std::size_t{1} << 22;

std::map<std::string, Location> defined_switches(const std::vector<SlurmSwitch>& switches) {
  std::map<std::string, Location> defined;
  for (const SlurmSwitch& one : switches) {
    if (one.name.empty()) throw InputError(one.where, "this switch or block has no name");
    if (const auto [earlier, is_new] = defined.emplace(one.name, one.where); !is_new) {
      throw InputError(one.where, fmt::format("{} is already defined on line {}", one.name,
                                              earlier->second.line));
    }
  }
  return defined;
}

}  // namespace

ImportedFabric fabric_of(const std::vector<SlurmSwitch>& switches, const Source& source) {
  const std::string above_blocks = "all blocks";
  const auto defined = defined_switches(switches);
  ImportedFabric fabric = as_fabric({});
  FabricGraph& graph = fabric.topology.graph;
  std::set<std::string> hosts;
  bool has_blocks = false;
  for (const SlurmSwitch& one : switches) {
    graph.switches.push_back(one.name);
    located(one.where, [&] {
      for (const std::string& node : expand_host_list(one.nodes)) {
        if (hosts.insert(node).second) graph.hosts.push_back(node);
        graph.cables.push_back({node, one.name});
      }
      for (const std::string& child : expand_host_list(one.children)) {
        if (!defined.contains(child))
          throw InputError(fmt::format("the switch {} is never defined", child));
        graph.cables.push_back({child, one.name});
      }
      if (graph.cables.size() > most_slurm_cables) {
        throw InputError(fmt::format("the fabric has more than {} links", most_slurm_cables));
      }
    });
    if (one.is_block) graph.cables.push_back({one.name, above_blocks});
    has_blocks = has_blocks || one.is_block;
  }
  if (graph.hosts.empty()) throw InputError({source.file}, "it names no nodes");
  if (has_blocks) {
    graph.switches.push_back(above_blocks);
    fabric.notes.emplace_back("Each block became a switch, and one more switch joins them.");
  }
  if (graph.switches.size() > 1) {
    fabric.notes.emplace_back(
        "Slurm does not count the cables between two switches, so each pair has one; "
        "set network.link_bandwidth to their total.");
  }
  return fabric;
}

}  // namespace tryst::importers
