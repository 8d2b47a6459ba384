#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "sim/formats/host_list.hpp"
#include "topology/import/slurm/topologies.hpp"

namespace tryst::importers {
namespace {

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
  const auto defined = defined_switches(switches);
  ImportedFabric fabric = as_fabric({});
  FabricGraph& graph = fabric.topology.graph;
  std::set<std::string> hosts;
  for (const SlurmSwitch& one : switches) {
    graph.switches.push_back(one.name);
    located(one.where, [&] {
      if (one.nodes == "ALL")
        throw InputError(
            "only Slurm knows which nodes ALL are; import the output of scontrol show topology");
      for (const std::string& node : expand_host_list(one.nodes)) {
        if (hosts.insert(node).second) graph.hosts.push_back(node);
        graph.cables.push_back({node, one.name});
      }
      for (const std::string& child : expand_host_list(one.children)) {
        if (!defined.contains(child))
          throw InputError(fmt::format("the switch {} is never defined", child));
        graph.cables.push_back({child, one.name});
      }
      if (graph.cables.size() > most_cables) {
        throw InputError(fmt::format("the fabric has more than {} links", most_cables));
      }
    });
  }
  if (graph.hosts.empty()) throw InputError({source.file}, "it names no nodes");
  if (std::ranges::any_of(switches, [](const SlurmSwitch& one) { return !one.children.empty(); })) {
    fabric.notes.emplace_back(
        "Slurm does not count the cables between two switches, so each pair has one; "
        "set network.link_bandwidth to their total.");
  }
  return fabric;
}

}  // namespace tryst::importers
