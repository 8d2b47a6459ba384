#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include <fmt/format.h>
#include <pugixml.hpp>

#include "topology/export/export.hpp"
#include "topology/network_config.hpp"
#include "topology/simgrid_conventions.hpp"

namespace tryst {
namespace {

constexpr std::size_t most_hosts_with_listed_routes = 256;

std::string property_element(std::string_view id, std::string_view value) {
  pugi::xml_document document;
  pugi::xml_node property = document.append_child("prop");
  property.append_attribute("id") = std::string(id).c_str();
  property.append_attribute("value") = std::string(value).c_str();
  std::ostringstream text;
  property.print(text, "", pugi::format_raw);
  return text.str();
}

class SimgridZone {
 public:
  SimgridZone(const Topology& topology, const NetworkConfig& network, std::span<const NodeId> nodes)
      : topology_(&topology), network_(&network), nodes_(nodes.begin(), nodes.end()) {
    for (NodeId node = 0; nodes.empty() && node < topology.node_count(); ++node)
      nodes_.insert(node);
  }

  ExportedFabric write() {
    const bool lists_routes = nodes_.size() <= most_hosts_with_listed_routes;
    for (const NodeId node : nodes_) add_host(node);
    if (lists_routes) {
      list_routes();
    } else {
      list_neighbours();
    }
    if (network_->routing != RoutingKind::minimal)
      notes_.emplace_back("SimGrid's routes are fixed and minimal.");
    return {fmt::format(R"(<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <zone id="fabric" routing="{}">
{}{}{}  </zone>
</platform>
)",
                        lists_routes ? "Full" : "DijkstraCache", points_, links_, routes_),
            notes_};
  }

 private:
  double rate_of(const Link& link) const {
    return std::min(bandwidth_of(link, *network_).bytes_per_second(), simgrid_unlimited_rate);
  }

  void add_host(NodeId node) {
    const bool has_name = node < std::ssize(topology_->fabric().layout().hosts);
    points_ += fmt::format(
        "    <host id=\"{}\" speed=\"1Gf\"{}\n", simgrid_host(node),
        has_name
            ? ">" + property_element(simgrid_property::name, topology_->node_name(node)) + "</host>"
            : "/>");
  }

  std::string end_of_link(bool is_node, std::int32_t end) const {
    return is_node ? simgrid_host(end)
                   : std::string(simgrid_property::switch_prefix) + topology_->switch_name(end);
  }

  /// One link that stands for `parallel` ones, and takes the id of the last.
  void add_link(const std::vector<LinkId>& parallel) {
    const LinkId id = parallel.back();
    const Link link = topology_->link(id).value();
    double bytes_per_second = 0;
    for (const LinkId one : parallel) bytes_per_second += rate_of(topology_->link(one).value());
    const Time latency = topology_->latency(id, network_->hop_latency) +
                         (topology_->joins_switches(id) ? Time() : network_->latency / 2);
    links_ += fmt::format(
        "    <link id=\"l{}\" bandwidth=\"{}Bps\" latency=\"{}ps\">{}{}{}</link>\n", id,
        bytes_per_second, latency.count(),
        property_element(simgrid_property::from,
                         end_of_link(link.kind == LinkClass::injection, link.from)),
        property_element(simgrid_property::to,
                         end_of_link(link.kind == LinkClass::ejection, link.to)),
        parallel.size() > 1
            ? property_element(simgrid_property::cables, std::to_string(parallel.size()))
            : "");
  }

  void add_route(const std::string& from, const std::string& to, const Route& route) {
    routes_ += fmt::format(R"(    <route src="{}" dst="{}" symmetrical="NO">)", from, to);
    for (const LinkId id : route) routes_ += fmt::format("<link_ctn id=\"l{}\"/>", id);
    routes_ += "</route>\n";
  }

  void list_routes() {
    std::set<LinkId> used;
    Route route;
    for (const NodeId from : nodes_) {
      for (const NodeId to : nodes_) {
        if (from == to) continue;
        topology_->route(from, to, route);
        add_route(simgrid_host(from), simgrid_host(to), route);
        used.insert(route.begin(), route.end());
      }
    }
    // The whole machine keeps the links that no route takes, so that it can be imported again.
    for (LinkId id = 0; std::ssize(nodes_) == topology_->node_count() && id < topology_->link_ids();
         ++id) {
      if (topology_->link(id)) used.insert(id);
    }
    for (const LinkId id : used) add_link({id});
    if (topology_->nic_ids() > topology_->node_count())
      notes_.emplace_back("A host uses only its first NIC.");
  }

  void list_neighbours() {
    const auto router = [](SwitchId at) { return fmt::format("switch-{}", at); };
    for (SwitchId at = 0; at < topology_->switch_count(); ++at)
      points_ += fmt::format("    <router id=\"{}\"/>\n", router(at));

    // SimGrid allows one route between two points, so parallel links become one.
    std::map<std::pair<std::string, std::string>, std::vector<LinkId>> bundles;
    for (LinkId id = 0; id < topology_->link_ids(); ++id) {
      const auto link = topology_->link(id);
      if (!link) continue;
      const bool injects = link->kind == LinkClass::injection;
      const bool ejects = link->kind == LinkClass::ejection;
      if ((injects && !nodes_.contains(link->from)) || (ejects && !nodes_.contains(link->to)))
        continue;
      bundles[{injects ? simgrid_host(link->from) : router(link->from),
               ejects ? simgrid_host(link->to) : router(link->to)}]
          .push_back(id);
    }
    for (const auto& [ends, bundle] : bundles) {
      add_link(bundle);
      add_route(ends.first, ends.second, {bundle.back()});
    }
    notes_.push_back(
        fmt::format("With more than {} hosts, SimGrid finds its own shortest routes, and parallel "
                    "links are merged.",
                    most_hosts_with_listed_routes));
  }

  const Topology* topology_;
  const NetworkConfig* network_;
  std::set<NodeId> nodes_;
  std::string points_;
  std::string links_;
  std::string routes_;
  std::vector<std::string> notes_;
};

}  // namespace

std::string simgrid_host(NodeId node) { return fmt::format("node-{}", node); }

ExportedFabric export_simgrid(const Topology& topology, const NetworkConfig& network,
                              std::span<const NodeId> nodes) {
  return SimgridZone(topology, network, nodes).write();
}

}  // namespace tryst
