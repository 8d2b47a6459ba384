#include "mapping/reroute.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <unordered_map>

#include "mapping/metrics.hpp"

namespace tryst {
namespace {

struct NodeFlow {
  PinnedRoute route;
  Bytes bytes;
  std::optional<LinkId> relieved;
};

/// Largest first.
std::vector<NodeFlow> flows_between_switches(std::span<const Demand> demands,
                                             const Topology& topology) {
  std::map<std::pair<NodeId, NodeId>, Bytes> totals;
  for (const auto& [source, destination, bytes] : demands) {
    if (topology.hops(source.node, destination.node) > 0)
      totals[{source.node, destination.node}] += bytes;
  }
  std::vector<NodeFlow> flows;
  for (const auto& [ends, bytes] : totals) {
    Route& links = flows.emplace_back(NodeFlow{{ends.first, ends.second}, bytes}).route.links;
    topology.route(ends.first, ends.second, links);
    std::erase_if(links, [&](LinkId link) { return !topology.joins_switches(link); });
  }
  std::ranges::stable_sort(flows, std::greater(), &NodeFlow::bytes);
  return flows;
}

class Rerouter {
 public:
  Rerouter(std::span<const Demand> demands, const Topology& topology, const NetworkConfig& network,
           std::int64_t extra_hops)
      : topology_(topology),
        extra_hops_(extra_hops),
        weights_(link_weights(topology, network)),
        bytes_(weights_.size()),
        flows_(flows_between_switches(demands, topology)) {
    for (const NodeFlow& flow : flows_) carry(flow, 1);
  }

  /// Tells whether any flow could leave the heaviest link.
  bool relieve_heaviest() {
    const std::optional<HeaviestLink> heaviest = heaviest_link(bytes_, weights_);
    if (!heaviest) return false;
    for (NodeFlow& flow : flows_) {
      if (std::ranges::count(flow.route.links, heaviest->link) == 0) continue;
      carry(flow, -1);
      const Route lighter = route_below(heaviest->load, flow);
      if (!lighter.empty()) {
        flow.route.links = lighter;
        flow.relieved = heaviest->link;
      }
      carry(flow, 1);
      if (!lighter.empty()) return true;
    }
    return false;
  }

  std::vector<Reroute> reroutes() const {
    std::vector<Reroute> moved;
    for (const NodeFlow& flow : flows_) {
      if (flow.relieved) moved.push_back({flow.route, flow.bytes, *flow.relieved});
    }
    return moved;
  }

 private:
  /// The best way found to a switch.
  struct Arrival {
    std::int64_t hops = 0;
    double heaviest = 0;
    LinkId last = 0;
  };

  void carry(const NodeFlow& flow, std::int64_t sign) {
    for (const LinkId link : flow.route.links) bytes_[link] += flow.bytes * sign;
  }

  /// A breadth-first search over the links that would stay below `limit`. Empty if it fails.
  Route route_below(double limit, const NodeFlow& flow) const {
    const SwitchId start = topology_.switch_of(flow.route.source);
    const SwitchId goal = topology_.switch_of(flow.route.destination);
    const int minimal = topology_.hops(flow.route.source, flow.route.destination);
    std::unordered_map<SwitchId, Arrival> reached{{start, {}}};
    std::vector<SwitchId> queue{start};
    for (std::size_t i = 0; i < queue.size() && queue[i] != goal; ++i) {
      const Arrival here = reached[queue[i]];
      if (here.hops - minimal >= extra_hops_) break;
      for (const LinkId link : topology_.links_from(queue[i])) {
        const double load =
            static_cast<double>((bytes_[link] + flow.bytes).count()) * weights_[link];
        if (load >= limit) continue;
        const Arrival next{here.hops + 1, std::max(here.heaviest, load), link};
        const auto [known, is_new] = reached.emplace(topology_.link(link)->to, next);
        if (is_new) queue.push_back(known->first);
        if (known->second.hops == next.hops && next.heaviest < known->second.heaviest)
          known->second = next;
      }
    }
    Route links;
    for (SwitchId at = goal; at != start && reached.contains(at);
         at = topology_.link(links.back())->from) {
      links.push_back(reached[at].last);
    }
    std::ranges::reverse(links);
    return links;
  }

  const Topology& topology_;
  std::int64_t extra_hops_;
  std::vector<double> weights_;
  std::vector<Bytes> bytes_;
  std::vector<NodeFlow> flows_;
};

}  // namespace

std::vector<Reroute> propose_reroutes(std::span<const Demand> demands, const Topology& topology,
                                      const NetworkConfig& network, std::int64_t most_routes,
                                      std::int64_t extra_hops) {
  Rerouter rerouter(demands, topology, network, extra_hops);
  for (std::int64_t i = 0; i < most_routes; ++i) {
    if (!rerouter.relieve_heaviest()) break;
  }
  return rerouter.reroutes();
}

}  // namespace tryst
