#include "machine/exchange/exchange.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include <fmt/format.h>

#include "machine/checks.hpp"
#include "sim/files/files.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

void adopt_fabric(Machine& machine, const ImportedFabric& fabric,
                  const std::filesystem::path& file) {
  const Provenance imported{Origin::published, "imported from " + file.filename().string(), {file}};
  const auto adopt = [&](const char* key, auto& field, const auto& value) {
    if (!value) return;
    field = *value;
    machine.provenance[key] = imported;
  };

  const std::int64_t nics = machine.topology.nics_per_node;
  machine.topology = fabric.topology;
  std::erase_if(machine.provenance,
                [](const auto& entry) { return entry.first.starts_with("topology."); });
  for (const Setting& setting : changed_settings(machine)) {
    if (setting.section == "topology") machine.provenance[setting.key()] = imported;
  }
  machine.provenance["topology.kind"] = imported;
  if (fabric.knows_nics) {
    machine.provenance["nic.per_node"] = imported;
  } else {
    machine.topology.nics_per_node = nics;
  }

  NetworkConfig& network = machine.network;
  adopt("node.cores", machine.node.cores, fabric.cores);
  adopt("network.latency", network.latency, fabric.latency);
  adopt("network.hop_latency", network.hop_latency, fabric.hop_latency);
  adopt("network.link_bandwidth", network.link_bandwidth, fabric.link_bandwidth);
  adopt("network.global_bandwidth", network.global_bandwidth, fabric.global_bandwidth);
  adopt("network.injection_bandwidth", network.injection_bandwidth, fabric.injection_bandwidth);
}

void adopt_node(ImportedMachine& result, std::string xml, const std::filesystem::path& file,
                const ImportOptions& options) {
  result.node = import_node(std::move(xml), file, result.machine);
  result.warnings = result.node->notes;
  for (const auto& [is_given, option] : {std::pair(!options.name.empty(), "--name"),
                                         {options.by_host, "--by-host"},
                                         {options.as_graph, "--as-graph"}}) {
    if (is_given) result.warnings.push_back(fmt::format("{} has no effect on this file.", option));
  }
}

}  // namespace

ImportedMachine import_machine(const std::filesystem::path& file, const ImportOptions& options,
                               Machine base, const SettingTexts& settings) {
  std::string text = read_text(file);
  ImportedMachine result{.machine = std::move(base)};
  Machine& machine = result.machine;
  machine.name = file;
  machine.description = "Imported from " + file.filename().string();
  if (import_format_of(text, file, options) == hwloc_format) {
    adopt_node(result, std::move(text), file, options);
    set_from_options(machine, settings);
    check_machine(machine);
    return result;
  }

  const ImportedFabric fabric = import_fabric(text, file, options);
  result.warnings = fabric.notes;
  adopt_fabric(machine, fabric, file);
  set_from_options(machine, settings);

  const auto topology = topology_of(machine);
  result.switches = topology->switch_count();
  result.nodes = topology->node_count();
  for (const Link& cable : cables_of(*topology))
    ++(cable.kind == LinkClass::injection ? result.adapters : result.links);

  for (const char* key : {"network.latency", "network.link_bandwidth"}) {
    if (machine.provenance.contains(key)) continue;
    if (result.links == 0 && key == std::string_view("network.link_bandwidth")) continue;
    result.warnings.push_back(fmt::format(
        "The file does not give {}: take it from a machine with -m, or use --set.", key));
  }
  std::ranges::move(unread_settings(machine), std::back_inserter(result.warnings));
  return result;
}

ExportedFabric export_machine(const Machine& machine, std::string format,
                              const std::filesystem::path& file) {
  const std::map<std::string, std::string> by_extension{
      {".dot", "dot"}, {".gv", "dot"}, {".graphml", "graphml"}, {".xml", "simgrid"}};
  const auto known = by_extension.find(to_lower(file.extension().string()));
  format = format.empty() && known != by_extension.end() ? known->second : to_lower(format);

  if (machine.topology.kind == TopologyKind::star && !machine.topology.nodes) {
    throw InputError({machine.name}, "this star has no size; give one with --set topology.nodes=N");
  }
  const auto topology = topology_of(machine);
  if (format == "dot") return export_dot(*topology, machine.network);
  if (format == "graphml") return export_graphml(*topology, machine.network);
  if (format == "simgrid") return export_simgrid(*topology, machine.network);
  throw InputError("--format must be dot, graphml or simgrid");
}

}  // namespace tryst
