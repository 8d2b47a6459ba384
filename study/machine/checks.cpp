#include "study/machine/checks.hpp"

#include <fmt/core.h>

#include "protocols/progress/progress_threads.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

Location size_of_topology(const Machine& machine) {
  for (const auto* key :
       {"topology.nodes", "topology.dims", "topology.groups", "topology.children"}) {
    if (machine.provenance.contains(key)) return machine.provenance_of(key).where;
  }
  return machine.provenance_of("topology.kind").where;
}

}  // namespace

std::unique_ptr<Topology> topology_of(const Machine& machine, std::int64_t nodes_wanted) {
  return located(machine.provenance_of("topology.kind").where,
                 [&] { return make_topology(machine.topology, nodes_wanted); });
}

void check_node(const Machine& machine, std::int64_t ranks_per_node) {
  if (machine.noise.kind != NoiseKind::none) {
    throw InputError(machine.provenance_of("noise.kind").where,
                     "noise is not available yet; noise.kind must be \"none\"");
  }
  if (ranks_per_node > machine.node.cores) {
    throw InputError(
        machine.provenance_of("node.cores").where,
        fmt::format("{} on a node are more than its {}", counted(ranks_per_node, "rank"),
                    counted(machine.node.cores, "core")));
  }
}

std::vector<std::string> missing_settings(const Machine& machine, std::int64_t ranks_per_node) {
  std::vector<std::string> warnings;
  const MpiConfig& mpi = machine.protocols.mpi;
  if (mpi.progress == Progress::thread && !mpi.thread_slowdown && compute_slowdown(mpi) == 1 &&
      ranks_per_node > machine.node.cores / 2) {
    warnings.push_back(fmt::format(
        "{}: {} on {} leave no spare core for each progress thread, but compute is not slowed. Set "
        "mpi.thread_placement or mpi.thread_slowdown.",
        to_string(machine.provenance_of("mpi.progress").where), counted(ranks_per_node, "rank"),
        counted(machine.node.cores, "core")));
  }
  if (machine.topology.kind == TopologyKind::star &&
      !machine.network.link_bandwidth.is_unlimited() &&
      machine.network.injection_bandwidth.is_unlimited()) {
    warnings.push_back(
        fmt::format("{}: a star has no link between switches, so its rate is unlimited. Set "
                    "network.injection_bandwidth.",
                    to_string(machine.provenance_of("network.link_bandwidth").where)));
  }
  return warnings;
}

void check_machine(const Machine& machine) {
  check_node(machine, 1);
  topology_of(machine);
}

void check_room(const Machine& machine, const Topology& topology, std::int64_t ranks,
                std::int64_t ranks_per_node) {
  const std::int64_t nodes = topology.node_count();
  const std::int64_t least_per_node = (ranks + nodes - 1) / nodes;
  if (least_per_node <= ranks_per_node) return;
  if (least_per_node > machine.node.cores) {
    throw InputError(
        machine.provenance_of("node.cores").where,
        fmt::format("{} are more than the machine's {}: it has {} of {}", counted(ranks, "rank"),
                    counted(nodes * machine.node.cores, "core"), counted(nodes, "node"),
                    counted(machine.node.cores, "core")));
  }
  throw InputError(
      size_of_topology(machine),
      fmt::format("{} at {} per node do not fit on the machine's {}; try --ppn {}",
                  counted(ranks, "rank"), ranks_per_node, counted(nodes, "node"), least_per_node));
}

}  // namespace tryst
