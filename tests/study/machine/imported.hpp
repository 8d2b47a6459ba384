#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "machine/checks.hpp"
#include "machine/exchange/exchange.hpp"
#include "machine/machine_file.hpp"
#include "tests/support/support.hpp"
#include "topology/network_config.hpp"

namespace tryst {

/// As a user gets it: through the machine file that the import writes.
inline ImportedMachine imported(std::string_view text, const ImportOptions& options = {}) {
  const ScratchFolder folder;
  ImportedMachine result = import_machine(folder.write("fabric", text), options, {}, {});
  result.machine = parse_machine(machine_file_text(result.machine, "."), "m.toml");
  return result;
}

inline std::string counts_of(const ImportedMachine& fabric) {
  return fmt::format("{} switches, {} links, {} adapters, {} nodes", fabric.switches, fabric.links,
                     fabric.adapters, fabric.nodes);
}

/// The latency and the narrowest rate of the fixed route between two nodes.
inline std::pair<Time, Rate> way_between(const Machine& machine, NodeId from, NodeId to) {
  const auto topology = topology_of(machine);
  Route route;
  topology->route(from, to, route);
  Rate rate;
  for (const LinkId id : route)
    rate = std::min(rate, bandwidth_of(topology->link(id).value(), machine.network));
  return {machine.network.latency + topology->latency(route, machine.network.hop_latency), rate};
}

}  // namespace tryst
