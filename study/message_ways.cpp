#include "study/message_ways.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "machine/machine_file.hpp"
#include "machine/settings.hpp"
#include "study/summary.hpp"

namespace tryst {
namespace {

bool has_measured_value(const Machine& machine, std::string_view section) {
  return std::ranges::any_of(machine.provenance, [&](const auto& entry) {
    return entry.second.origin == Origin::measured && entry.first.starts_with(section);
  });
}

bool sets_a_key_of(const Machine& machine, std::string_view section) {
  return std::ranges::any_of(machine.provenance,
                             [&](const auto& entry) { return entry.first.starts_with(section); });
}

bool lacks_network(const Machine& machine) {
  return sets_a_key_of(machine, "shared_memory.") && !sets_a_key_of(machine, "network.") &&
         !sets_a_key_of(machine, "topology.");
}

bool has_default_network(const Machine& machine) {
  const auto network_of = [](const Machine& of) {
    std::vector<std::tuple<std::string, SettingValue, Origin>> values;
    for (const Setting& setting : changed_settings(of)) {
      if (setting.section == "network" || setting.section == "topology")
        values.emplace_back(setting.key(), setting.value, setting.provenance.origin);
    }
    return values;
  };
  return network_of(machine) == network_of(load_machine(std::string(default_preset)));
}

}  // namespace

MessageWays ways_open_to(const Placement& placement) {
  const std::int64_t nodes = nodes_used(placement);
  return {nodes < std::ssize(placement), nodes > 1};
}

MessageWays ways_taken(const Placement& placement, const JobResult& job) {
  std::int64_t local = 0;
  for (const ProtocolUse& use : job.protocols) {
    if (use.name.starts_with("nccl")) return ways_open_to(placement);
    if (use.name.starts_with("shared_memory") || use.name == "gpu_peer_copy") local += use.messages;
  }
  // The other protocols, such as those of RMA, may serve either way.
  const MessageWays open = ways_open_to(placement);
  return {open.within_nodes && (open.between_nodes ? local : job.messages) > 0,
          open.between_nodes && job.messages > local};
}

MessageWays ways_measured(const Machine& machine) {
  MessageWays ways{has_measured_value(machine, "shared_memory."),
                   has_measured_value(machine, "network.")};
  for (const Check& check : machine.trust.checks) {
    ways.within_nodes |= check.ranks_per_node > 1;
    ways.between_nodes |= check.nodes > 1;
  }
  return ways;
}

bool is_one_computer(const Machine& machine) {
  const TopologyConfig& topology = machine.topology;
  if (lacks_network(machine) || (topology.kind == TopologyKind::star && topology.nodes == 1))
    return true;
  const MessageWays measured = ways_measured(machine);
  return measured.within_nodes && !measured.between_nodes && has_default_network(machine);
}

std::optional<std::string> unmeasured_way_warning(const Machine& machine, MessageWays taken) {
  if (taken.between_nodes && lacks_network(machine)) {
    return fmt::format(
        "{}: messages go between nodes, but it describes no network, so that way is free. Keep the "
        "ranks on one node, or add [network].",
        machine.name);
  }
  if (taken.within_nodes == taken.between_nodes || !has_measured_value(machine, ""))
    return std::nullopt;
  const MessageWays measured = ways_measured(machine);
  if (taken.between_nodes && !measured.between_nodes && measured.within_nodes) {
    return fmt::format(
        "{}: every message goes between nodes, but only messages within a node were measured. Keep "
        "the ranks on one node with --ppn, or calibrate between nodes.",
        machine.name);
  }
  if (taken.within_nodes && !measured.within_nodes && measured.between_nodes) {
    return fmt::format(
        "{}: every message stays within a node, but only messages between nodes were measured. "
        "Calibrate within a node too.",
        machine.name);
  }
  return std::nullopt;
}

}  // namespace tryst
