#include "machine/checks.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "machine/gpu_layout.hpp"
#include "sim/noise/detour_file.hpp"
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

void check_noise(const Machine& machine) {
  const NoiseConfig& noise = machine.protocols.noise;
  const Location where = machine.provenance_of("noise.kind").where;
  if (noise.kind == NoiseKind::trace) {
    if (noise.trace.empty()) throw InputError(where, "this kind of noise needs noise.trace");
  } else if (noise.kind != NoiseKind::none && noise.duration >= noise.period) {
    throw InputError(where, fmt::format("noise.period, {}, must be longer than noise.duration, {}",
                                        to_string(noise.period), to_string(noise.duration)));
  }
}

void check_nic_places(const Machine& machine) {
  const std::vector<std::int32_t>& places = machine.protocols.nic.numa;
  if (places.empty()) return;
  const Location where = machine.provenance_of("nic.numa").where;
  const std::int32_t domains = machine.node.sockets * machine.node.numa_per_socket;
  if (std::ranges::max(places) >= domains) {
    throw InputError(where, fmt::format("nic.numa has {}, but a node has {}, numbered from 0",
                                        std::ranges::max(places), counted(domains, "NUMA domain")));
  }
  if (machine.topology.kind != TopologyKind::graph &&
      std::ssize(places) != machine.topology.nics_per_node) {
    throw InputError(
        where, fmt::format("nic.numa places {}, but nic.per_node is {}",
                           counted(std::ssize(places), "NIC"), machine.topology.nics_per_node));
  }
}

void check_nic_choices(const Machine& machine, std::int64_t ranks_per_node) {
  const NicConfig& nic = machine.protocols.nic;
  for (const auto& [key, nics] :
       {std::pair("nic.in_use", &nic.in_use), std::pair("nic.assignment", &nic.assignment)}) {
    if (nics->empty() || machine.topology.kind == TopologyKind::graph ||
        std::ranges::max(*nics) < machine.topology.nics_per_node)
      continue;
    throw InputError(machine.provenance_of(key).where,
                     fmt::format("{} has NIC {}, but a node has {}, numbered from 0", key,
                                 std::ranges::max(*nics), machine.topology.nics_per_node));
  }
  if (nic.assignment.empty() || std::ssize(nic.assignment) >= ranks_per_node) return;
  throw InputError(machine.provenance_of("nic.assignment").where,
                   fmt::format("nic.assignment gives a NIC to {}, but a node has {}",
                               counted(std::ssize(nic.assignment), "rank"), ranks_per_node));
}

/// Why the noise that the user has described will not happen, if it will not.
std::optional<std::string> idle_noise(const Machine& machine) {
  const NoiseConfig& noise = machine.protocols.noise;
  const auto about = [&](const char* key, std::string_view cause) {
    return fmt::format("{}: {} has no effect, since {}.",
                       to_string(machine.provenance_of(key).where), key, cause);
  };
  if (noise.kind != NoiseKind::none) {
    if (noise.kind != NoiseKind::trace && !machine.provenance.contains("noise.duration")) {
      return about("noise.kind", "noise.duration is not set");
    }
    if (noise.clock_error > Time() && !noise.aligned) {
      return about("noise.clock_error", "noise.aligned is false");
    }
  } else if (!machine.provenance.contains("noise.kind")) {
    if (noise.duration > Time()) return about("noise.duration", "noise.kind is not set");
    if (!noise.trace.empty()) return about("noise.trace", "noise.kind is not set");
  }
  return std::nullopt;
}

}  // namespace

std::unique_ptr<Topology> topology_of(const Machine& machine, std::int64_t nodes_wanted) {
  return located(machine.provenance_of("topology.kind").where,
                 [&] { return make_topology(machine.topology, nodes_wanted); });
}

void check_node(const Machine& machine, std::int64_t ranks_per_node) {
  check_noise(machine);
  check_nic_places(machine);
  check_gpus(machine);
  check_nic_choices(machine, ranks_per_node);
  if (machine.protocols.failures.mtbf == Time()) {
    throw InputError(machine.provenance_of("failures.mtbf").where,
                     "failures.mtbf must be above zero");
  }
  if (ranks_per_node > machine.node.cores) {
    throw InputError(
        machine.provenance_of("node.cores").where,
        fmt::format("{} on a node are more than its {}", counted(ranks_per_node, "rank"),
                    counted(machine.node.cores, "core")));
  }
}

std::vector<std::string> missing_settings(const Machine& machine) {
  std::vector<std::string> warnings;
  if (machine.topology.kind == TopologyKind::star &&
      !machine.network.link_bandwidth.is_unlimited() &&
      machine.network.injection_bandwidth.is_unlimited()) {
    warnings.push_back(
        fmt::format("{}: a star has no link between switches, so its rate is unlimited. Set "
                    "network.injection_bandwidth.",
                    to_string(machine.provenance_of("network.link_bandwidth").where)));
  }
  if (const auto warning = idle_noise(machine)) warnings.push_back(*warning);
  return warnings;
}

void check_machine(const Machine& machine) {
  check_node(machine, 1);
  topology_of(machine);
  if (machine.protocols.noise.kind == NoiseKind::trace) cycle_of(machine.protocols.noise);
}

void refuse_failures(const Machine& machine, std::string_view task) {
  const FailureConfig& failures = machine.protocols.failures;
  if (!failures.has_any()) return;
  const char* key = failures.kill.empty() ? "failures.mtbf" : "failures.kill";
  throw InputError(machine.provenance_of(key).where,
                   fmt::format("{} is set, but no rank can die in {}", key, task));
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
