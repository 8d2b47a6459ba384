#include "api/own_fabric.hpp"

#include <utility>

#include <fmt/format.h>

#include "sim/error.hpp"

namespace tryst {
namespace {

struct Wiring {
  std::vector<Link> links;
  /// The links from switch s are those from first[s] up to first[s + 1].
  std::vector<LinkId> first{0};
};

Wiring wiring_of(const api::Topology& topology) {
  const SwitchId switches = checked_count("the number of switches", {topology.switches()});
  Wiring wiring;
  for (SwitchId at = 0; at < switches; ++at) {
    for (const int to : topology.neighbours(at)) {
      if (to < 0 || to >= switches || to == at) {
        throw InputError(fmt::format("topology: switch {} cannot have the neighbour {}", at, to));
      }
      wiring.links.push_back({at, to});
    }
    wiring.first.push_back(static_cast<LinkId>(wiring.links.size()));
  }
  return wiring;
}

Layout layout_of(const api::Topology& topology, const Wiring& wiring) {
  const int switches = topology.switches();
  const int each = topology.nodes_per_switch();
  return {.nodes = checked_count("the number of nodes", {switches, each}),
          .switches = switches,
          .link_ids = wiring.first.back(),
          .shape = {switches, each},
          .nodes_per_switch = each};
}

class OwnFabric final : public Fabric {
 public:
  OwnFabric(std::shared_ptr<const api::Topology> topology, Wiring wiring)
      : Fabric(layout_of(*topology, wiring)),
        topology_(std::move(topology)),
        wiring_(std::move(wiring)) {}

  std::optional<Link> link(LinkId id) const override { return wiring_.links[id]; }

  int distance(SwitchId from, SwitchId to) const override {
    return walk(from, to, [](LinkId /*id*/) {});
  }

  void route(SwitchId from, SwitchId to, std::int32_t /*choice*/, Route& links) const override {
    walk(from, to, [&](LinkId id) { links.push_back(id); });
  }

 private:
  int walk(SwitchId from, SwitchId to, auto&& visit) const {
    int hops = 0;
    for (SwitchId at = from; at != to; ++hops) {
      if (hops == layout().switches) {
        throw InputError(
            fmt::format("topology: the route from switch {} to switch {} is a loop", from, to));
      }
      const LinkId id = next_link(at, to);
      visit(id);
      at = wiring_.links[id].to;
    }
    return hops;
  }

  LinkId next_link(SwitchId at, SwitchId destination) const {
    const int next = topology_->next_hop(at, destination);
    for (LinkId id = wiring_.first[at]; id < wiring_.first[at + 1]; ++id) {
      if (wiring_.links[id].to == next) return id;
    }
    throw InputError(
        fmt::format("topology: switch {} forwards traffic for {} to {}, which is no neighbour", at,
                    destination, next));
  }

  std::shared_ptr<const api::Topology> topology_;
  Wiring wiring_;
};

}  // namespace

std::unique_ptr<Fabric> make_own_fabric(std::shared_ptr<const api::Topology> topology) {
  Wiring wiring = wiring_of(*topology);
  return std::make_unique<OwnFabric>(std::move(topology), std::move(wiring));
}

}  // namespace tryst
