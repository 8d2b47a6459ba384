#include "study/message_ways.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "study/summary.hpp"

namespace tryst {
namespace {

bool has_measured_value(const Machine& machine, std::string_view section) {
  return std::ranges::any_of(machine.provenance, [&](const auto& entry) {
    return entry.second.origin == Origin::measured && entry.first.starts_with(section);
  });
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

std::optional<std::string> unmeasured_way_warning(const Machine& machine, MessageWays taken) {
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
