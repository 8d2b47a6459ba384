#pragma once

#include <fmt/format.h>

#include "topology/fabrics/groups.hpp"

namespace tryst {

/// Groups of routers, with global links between every two groups. A minimal route takes one global
/// link. `Group` is the wiring inside a group, whose routers are numbered from 0:
///
///     int routers(), ports();               ports of a router to the others of its group
///     int neighbour(router, port);
///     int distance(from, to);
///     void route(from, to, choice, take);   calls take(router, port) for each hop
template <class Group>
class Dragonfly final : public Fabric {
 public:
  Dragonfly(const TopologyConfig& config, Group group)
      : Dragonfly(config, group, GlobalLinks(config, group.routers(), local_links(config, group))) {
  }

  std::optional<Link> link(LinkId id) const override {
    if (id >= global_.first_id()) {
      const auto [from, to, crossing] = global_.ends(id);
      return Link{router(from, crossing.exit), router(to, crossing.entry), LinkClass::global};
    }
    const auto from = static_cast<SwitchId>(id / group_.ports());
    const auto port = static_cast<int>(id % group_.ports());
    return Link{from, router(group_of(from), group_.neighbour(from % routers_, port))};
  }

  int distance(SwitchId from, SwitchId to) const override {
    if (group_of(from) == group_of(to)) return group_.distance(from % routers_, to % routers_);
    return 1 + global_.least(group_of(from), group_of(to), local_hops(from, to));
  }

  void route(SwitchId from, SwitchId to, std::int32_t choice, Route& links) const override {
    if (group_of(from) != group_of(to)) {
      const auto crossing =
          global_.cheapest(group_of(from), group_of(to), choice, local_hops(from, to));
      from = cross(from, crossing, group_of(to), choice, links);
    }
    go_within(from, to % routers_, choice, links);
  }

  /// Traffic that leaves its group goes through any group, and traffic that stays, any router.
  void detour(SwitchId from, SwitchId to, Random& random, Route& links) const override {
    const std::int32_t choice = any_choice(random);
    if (group_of(from) == group_of(to)) {
      const int via = random.below(routers_.value());
      go_within(from, via, choice, links);
      from = router(group_of(from), via);
    } else {
      for (const std::int32_t next : {group_of(random.below(layout().switches)), group_of(to)}) {
        if (next == group_of(from)) continue;
        from = cross(from, global_.in_turn(group_of(from), next, any_choice(random)), next, choice,
                     links);
      }
    }
    go_within(from, to % routers_, choice, links);
  }

  std::int64_t channel_order(LinkId id) const override {
    return id >= global_.first_id() ? group_.ports() : id % group_.ports();
  }

  std::int32_t group_of(SwitchId at) const override { return at / routers_; }

  bool crosses_global_link(SwitchId from, SwitchId to) const override {
    return group_of(from) != group_of(to);
  }

  std::string switch_name(SwitchId at) const override {
    return fmt::format("switch ({},{})", group_of(at), at % routers_);
  }

 private:
  Dragonfly(const TopologyConfig& config, Group group, GlobalLinks global)
      : Fabric(lay_out(config, group, global)),
        group_(group),
        routers_(group.routers()),
        global_(global) {}

  static LinkId local_links(const TopologyConfig& config, const Group& group) {
    checked_count("groups", {config.groups});
    if (group.ports() == 0) return 0;
    return checked_count("the number of links", {config.groups, group.routers(), group.ports()});
  }

  static Layout lay_out(const TopologyConfig& config, const Group& group,
                        const GlobalLinks& global) {
    Layout layout = grouped_layout(config, group.routers());
    layout.switches = checked_count("the number of routers", {config.groups, group.routers()});
    layout.link_ids = global.end_id();
    return layout;
  }

  SwitchId router(std::int32_t group, int index) const { return group * routers_.value() + index; }

  auto local_hops(SwitchId from, SwitchId to) const {
    return [this, start = from % routers_, end = to % routers_](GlobalLinks::Crossing crossing) {
      return group_.distance(start, crossing.exit) + group_.distance(crossing.entry, end);
    };
  }

  void go_within(SwitchId from, int to, std::int32_t choice, Route& links) const {
    group_.route(from % routers_, to, choice, [&](int at, int port) {
      links.push_back(router(group_of(from), at) * group_.ports() + port);
    });
  }

  /// Returns the router at which the route enters `group`.
  SwitchId cross(SwitchId from, GlobalLinks::Crossing crossing, std::int32_t group,
                 std::int32_t choice, Route& links) const {
    go_within(from, crossing.exit, choice, links);
    links.push_back(crossing.id);
    return router(group, crossing.entry);
  }

  Group group_;
  Divisor routers_;
  GlobalLinks global_;
};

}  // namespace tryst
