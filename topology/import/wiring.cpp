#include "topology/import/wiring.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "sim/formats/host_list.hpp"
#include "sim/text.hpp"
#include "topology/import/partition.hpp"

namespace tryst::importers {
namespace {

/// The switches that cables join, directly or not.
class Islands {
 public:
  explicit Islands(const FabricGraph& graph) : parts_(graph.switches.size()) {
    for (const std::string& name : graph.switches) switches_.emplace(name, switches_.size());
    for (const Cable& cable : graph.cables) {
      if (has(cable.from) && has(cable.to)) parts_.join(of(cable.from), of(cable.to));
    }
    for (const Cable& cable : graph.cables) {
      if (has(cable.from) != has(cable.to))
        hosts_[of(cable)].insert(has(cable.to) ? cable.from : cable.to);
    }
  }

  bool has(const std::string& name) const { return switches_.contains(name); }
  std::size_t of(const std::string& name) { return parts_.find(switches_.at(name)); }
  std::size_t of(const Cable& cable) { return of(has(cable.to) ? cable.to : cable.from); }
  /// By island, for those that have any.
  const std::map<std::size_t, std::set<std::string>>& hosts() const { return hosts_; }

 private:
  std::map<std::string, std::size_t> switches_;
  Partition parts_;
  std::map<std::size_t, std::set<std::string>> hosts_;
};

/// Removes the names that do not pass `is_kept`, and returns them.
std::vector<std::string> take_all_but(std::vector<std::string>& names, auto is_kept) {
  const auto others = std::ranges::stable_partition(names, is_kept);
  std::vector<std::string> taken(others.begin(), others.end());
  names.erase(others.begin(), others.end());
  return taken;
}

template <class Value>
void hoist(const std::vector<Cable*>& cables, std::optional<Value> Cable::* own,
           std::optional<Value>& of_class, std::string_view key, std::vector<std::string>& notes) {
  std::map<std::optional<Value>, std::int64_t> uses;
  for (const Cable* cable : cables) ++uses[cable->*own];
  if (uses.contains(std::nullopt) && uses.size() > 1 && !of_class) {
    notes.push_back(fmt::format("For {} of {}, the file gives no value, so {} applies.",
                                uses[std::nullopt], counted(std::ssize(cables), "cable"), key));
  }
  if (cables.empty() || uses.contains(std::nullopt)) return;
  of_class = std::ranges::max_element(uses, {}, [](const auto& use) { return use.second; })->first;
  for (Cable* cable : cables) {
    if (cable->*own == of_class) (cable->*own).reset();
  }
}

}  // namespace

std::string counted_names(const std::vector<std::string>& names, std::string_view one,
                          std::string_view many) {
  constexpr std::size_t longest = 200;
  const std::string list = format_host_list(names);
  return fmt::format("{} {} ({}{})", with_commas(std::ssize(names)), names.size() == 1 ? one : many,
                     list.substr(0, longest), list.size() > longest ? "..." : "");
}

void give_own_switches(ImportedFabric& fabric, const std::set<std::string>& hosts) {
  if (hosts.empty()) return;
  FabricGraph& graph = fabric.topology.graph;
  const auto switch_at = [&](const std::string& name) {
    return hosts.contains(name) ? "switch at " + name : name;
  };
  for (Cable& cable : graph.cables) {
    cable.from = switch_at(cable.from);
    cable.to = switch_at(cable.to);
  }
  for (const std::string& host : graph.hosts) {
    if (!hosts.contains(host)) continue;
    graph.switches.push_back(switch_at(host));
    graph.cables.push_back({host, switch_at(host), Rate()});
  }
  fabric.notes.push_back(
      fmt::format("Hosts that are also routers got a switch each, {} in all.", hosts.size()));
}

void keep_one_island(ImportedFabric& fabric, const std::string& name) {
  FabricGraph& graph = fabric.topology.graph;
  Islands islands(graph);
  if (!name.empty() && !islands.has(name)) {
    throw InputError(fmt::format("nothing is named \"{}\"; it has {}", name,
                                 counted_names(graph.switches, "switch", "switches")));
  }
  // The fabric's own checks explain these.
  const auto is_switch = [&](const std::string& host) { return islands.has(host); };
  if (islands.hosts().empty() || std::ranges::any_of(graph.hosts, is_switch)) return;

  const auto population = [](const auto& island) { return island.second.size(); };
  const auto kept = name.empty() ? std::ranges::max_element(islands.hosts(), {}, population)
                                 : islands.hosts().find(islands.of(name));
  if (kept == islands.hosts().end())
    throw InputError(fmt::format("the switch {} leads to no node", name));
  if (islands.hosts().size() == 1 && kept->second.size() == graph.hosts.size()) return;

  std::erase_if(graph.cables, [&](const Cable& cable) { return islands.of(cable) != kept->first; });
  const auto hosts =
      take_all_but(graph.hosts, [&](const auto& host) { return kept->second.contains(host); });
  const auto switches =
      take_all_but(graph.switches, [&](const auto& at) { return islands.of(at) == kept->first; });
  std::string left_out = hosts.empty() ? "" : counted_names(hosts, "node", "nodes");
  if (!hosts.empty() && !switches.empty()) left_out += " and ";
  if (!switches.empty()) left_out += counted_names(switches, "switch", "switches");
  fabric.notes.push_back(fmt::format("Left out, since no cable joins them to the rest: {}.{}",
                                     left_out,
                                     switches.empty() ? "" : " --name chooses another part."));
}

void hoist_common_values(ImportedFabric& fabric) {
  FabricGraph& graph = fabric.topology.graph;
  const std::set<std::string_view> hosts(graph.hosts.begin(), graph.hosts.end());
  std::vector<Cable*> to_hosts;
  std::vector<Cable*> between_switches;
  for (Cable& cable : graph.cables) {
    (hosts.contains(cable.from) || hosts.contains(cable.to) ? to_hosts : between_switches)
        .push_back(&cable);
  }
  hoist(to_hosts, &Cable::bandwidth, fabric.injection_bandwidth, "network.injection_bandwidth",
        fabric.notes);
  hoist(between_switches, &Cable::bandwidth, fabric.link_bandwidth, "network.link_bandwidth",
        fabric.notes);
  hoist(between_switches, &Cable::latency, fabric.hop_latency, "network.hop_latency", fabric.notes);
}

}  // namespace tryst::importers
