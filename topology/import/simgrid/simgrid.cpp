#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/text.hpp"
#include "topology/import/simgrid/attributes.hpp"
#include "topology/import/simgrid/platform.hpp"
#include "topology/import/wiring.hpp"
#include "topology/topology.hpp"

namespace tryst::importers {
namespace simgrid {
namespace {

/// Those with a cable to another host, or with several cables, between which SimGrid routes.
std::set<std::string> routing_hosts(const FabricGraph& graph) {
  std::map<std::string, int> cables;
  for (const std::string& host : graph.hosts) cables[host] = 0;
  std::set<std::string> routing;
  for (const Cable& cable : graph.cables) {
    for (const auto& [end, other] :
         {std::tie(cable.from, cable.to), std::tie(cable.to, cable.from)}) {
      if (cables.contains(end) && (++cables[end] > 1 || cables.contains(other)))
        routing.insert(end);
    }
  }
  return routing;
}

/// Such as the gateway of a cluster that is alone.
void drop_dead_ends(FabricGraph& graph) {
  std::map<std::string, int> cables;
  for (const Cable& cable : graph.cables) {
    ++cables[cable.from];
    ++cables[cable.to];
  }
  std::set<std::string> dead;
  for (const std::string& name : graph.switches) {
    if (cables[name] == 1 && graph.switches.size() > 1) dead.insert(name);
  }
  std::erase_if(graph.switches, [&](const std::string& name) { return dead.contains(name); });
  std::erase_if(graph.cables, [&](const Cable& cable) {
    return dead.contains(cable.from) || dead.contains(cable.to);
  });
}

/// Tryst takes shortest paths, which need not be the routes that the file lists.
void compare_routes(const Platform& platform, ImportedFabric& fabric) {
  const auto topology = make_topology(fabric.topology);
  std::map<std::string, NodeId> nodes;
  for (const std::string& host : fabric.topology.graph.hosts) nodes.emplace(host, nodes.size());
  std::int64_t differing = 0;
  Route own;
  for (const auto& route : platform.routes) {
    const auto from = nodes.find(platform.points[route.from].name);
    const auto to = nodes.find(platform.points[route.to].name);
    if (from == nodes.end() || to == nodes.end()) continue;
    std::pair<Time, Rate> listed;
    for (const std::size_t link : route.links) {
      const Rate each(platform.links[link].rate.bytes_per_second() /
                      static_cast<double>(platform.links[link].cables));
      listed = {listed.first + platform.links[link].latency, std::min(listed.second, each)};
    }
    topology->route(from->second, to->second, own);
    Rate rate;
    for (const LinkId link : own)
      rate = std::min(rate, topology->link(link).value().bandwidth.value_or(Rate()));
    if (listed != std::pair(topology->latency(own, Time()), rate)) ++differing;
  }
  if (differing == 0) return;
  fabric.notes.push_back(
      fmt::format("Tryst takes the paths with fewest links. For {} of the file's {}, that has "
                  "another latency or rate.",
                  with_commas(differing), counted(std::ssize(platform.routes), "route")));
}

/// What every cable to a host has in latency becomes network.latency. If that leaves them alike on
/// one switch, they are a star.
void simplify_host_cables(ImportedFabric& fabric) {
  FabricGraph& graph = fabric.topology.graph;
  const std::set<std::string_view> hosts(graph.hosts.begin(), graph.hosts.end());
  const auto is_to_host = [&](const Cable& cable) {
    return hosts.contains(cable.from) || hosts.contains(cable.to);
  };
  Time least = Time::max();
  for (const Cable& cable : graph.cables) {
    if (is_to_host(cable)) least = std::min(least, cable.latency.value_or(Time()));
  }
  fabric.latency = 2 * least;
  for (Cable& cable : graph.cables) {
    if (!is_to_host(cable)) continue;
    const Time more = cable.latency.value_or(Time()) - least;
    cable.latency = more > Time() ? std::optional(more) : std::nullopt;
  }
  const std::optional<Rate> rate = graph.cables.front().bandwidth;
  const auto is_alike = [&](const Cable& cable) {
    return cable.bandwidth == rate && !cable.latency;
  };
  if (graph.switches.size() > 1 || graph.cables.size() > graph.hosts.size() ||
      !std::ranges::all_of(graph.cables, is_alike))
    return;
  fabric.injection_bandwidth = rate;
  fabric.topology = {.nodes = std::ssize(graph.hosts), .graph = {.hosts = graph.hosts}};
}

ImportedFabric read_zones(const XmlFile& xml, pugi::xml_node top) {
  Platform platform = parse_platform(xml, top);
  ImportedFabric fabric = as_fabric(graph_of(platform, xml));
  FabricGraph& graph = fabric.topology.graph;
  if (graph.hosts.empty()) throw InputError(xml.file(), "it has no <host> and no <cluster>");
  if (graph.cables.empty()) throw InputError(xml.file(), "no route or link joins its hosts");
  fabric.knows_nics = true;
  fabric.notes.assign(platform.notes.begin(), platform.notes.end());
  if (!platform.is_own) {
    drop_dead_ends(graph);
    give_own_switches(fabric, routing_hosts(graph));
  }
  located(xml.file(), [&] {
    keep_one_island(fabric, "");
    compare_routes(platform, fabric);
  });
  simplify_host_cables(fabric);
  if (!platform.cores.empty()) fabric.cores = *platform.cores.rbegin();
  if (platform.cores.size() > 1)
    fabric.notes.emplace_back("The hosts differ in their cores, and each node gets the most.");
  return fabric;
}

/// The cluster or zone of --name. Without that, a cluster if it is all that there is.
pugi::xml_node chosen_part(const XmlFile& xml, const std::string& asked) {
  std::vector<std::string_view> ids;
  for (const char* kind : {"cluster", "zone", "AS"}) {
    for (const auto& found : xml.all(kind)) {
      ids.push_back(text_of(found.node(), "id"));
      if (!asked.empty() && ids.back() == asked) return found.node();
    }
  }
  const auto clusters = xml.all("cluster");
  const bool has_only_clusters = xml.all("host").empty() && xml.all("cabinet").empty();
  const bool are_joined = !xml.all("zoneRoute").empty() || !xml.all("ASroute").empty();
  if (asked.empty() && has_only_clusters && clusters.size() == 1) return clusters.first().node();
  if (asked.empty() && (clusters.size() < 2 || are_joined)) return xml.root();
  throw InputError(xml.file(), fmt::format("choose one of its clusters or zones with --name: {}",
                                           fmt::join(ids, ", ")));
}

}  // namespace
}  // namespace simgrid

ImportedFabric read_simgrid(const Source& source) {
  const XmlFile xml(source);
  const pugi::xml_node part = simgrid::chosen_part(xml, source.options.name);
  ImportedFabric fabric = local_name(part) == "cluster"
                              ? xml.within(part, [&] { return simgrid::read_cluster(part); })
                              : simgrid::read_zones(xml, part);
  fabric.is_chosen_by_name = true;
  return fabric;
}

}  // namespace tryst::importers
