#include "api/own_routing.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "network/routing/routing.hpp"
#include "sim/error.hpp"

namespace tryst {
namespace {

class OwnRouting final : public Routing, private api::Switches {
 public:
  OwnRouting(api::Routing rule, const Topology& topology, Random random, Congestion& congestion)
      : rule_(std::move(rule)), topology_(topology), random_(random), congestion_(congestion) {}

  void choose(NicId from, NicId to, double /*amount*/, Route& links) override {
    SwitchId at = topology_.switch_of_nic(from);
    const SwitchId last = topology_.switch_of_nic(to);
    links.assign(1, topology_.injection_link(from));
    for (const int next : rule_(*this, at, last)) {
      links.push_back(best_link(std::exchange(at, next), next));
    }
    if (at != last) {
      throw InputError(fmt::format("routing: a route to switch {} ends at {}", last, at));
    }
    links.push_back(topology_.ejection_link(to));
  }

 private:
  std::vector<int> neighbours(int at) const override {
    std::vector<int> others;
    for (const LinkId link : topology_.links_from(checked(at))) {
      const int other = topology_.link(link)->to;
      if (std::ranges::count(others, other) == 0) others.push_back(other);
    }
    return others;
  }

  int distance(int from, int to) const override {
    return topology_.fabric().distance(checked(from), checked(to));
  }

  double congestion(int at, int neighbour) override {
    return congestion_.wait_at(best_link(at, neighbour), 0);
  }

  int random(int bound) override { return random_.below(std::max(bound, 1)); }

  SwitchId checked(int at) const {
    if (at >= 0 && at < topology_.switch_count()) return at;
    throw InputError(fmt::format("routing: there is no switch {}", at));
  }

  /// The least congested of parallel links.
  LinkId best_link(int at, int next) {
    std::optional<LinkId> best;
    for (const LinkId link : topology_.links_from(checked(at))) {
      if (topology_.link(link)->to != next) continue;
      if (!best || congestion_.wait_at(link, 0) < congestion_.wait_at(*best, 0)) best = link;
    }
    if (!best) throw InputError(fmt::format("routing: switch {} has no link to {}", at, next));
    return *best;
  }

  api::Routing rule_;
  const Topology& topology_;
  Random random_;
  Congestion& congestion_;
};

}  // namespace

void use_own_routing(const api::Routing& rule, NetworkConfig& network) {
  if (network.model == NetworkModel::latency) {
    throw InputError("routing: the latency model takes no routes; set network.model");
  }
  network.routing = RoutingKind::adaptive;
  network.own_routing = [rule](const Topology& topology, Random random, Congestion& congestion) {
    return std::make_unique<OwnRouting>(rule, topology, random, congestion);
  };
}

}  // namespace tryst
