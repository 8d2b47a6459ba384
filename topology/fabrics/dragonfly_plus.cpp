#include <fmt/format.h>

#include "topology/fabrics/fabrics.hpp"
#include "topology/fabrics/groups.hpp"

namespace tryst {
namespace {

/// A dragonfly whose groups are two-level fat trees. The leaves hold the nodes, and come first in
/// the numbering of switches; the spines hold the global links.
class DragonflyPlus final : public Fabric {
 public:
  DragonflyPlus(Layout layout, const TopologyConfig& config, GlobalLinks global)
      : Fabric(std::move(layout)),
        leaves_(static_cast<std::int32_t>(config.routers_per_group)),
        spines_(static_cast<std::int32_t>(config.spines_per_group)),
        first_spine_(static_cast<SwitchId>(config.groups) * leaves_.value()),
        global_(global) {}

  std::optional<Link> link(LinkId id) const override {
    if (id >= global_.first_id()) {
      const auto [from, to, crossing] = global_.ends(id);
      return Link{spine(from, crossing.exit), spine(to, crossing.entry), LinkClass::global};
    }
    const auto cable = static_cast<std::int32_t>(id / 2);
    const SwitchId leaf = cable / spines_;
    const SwitchId top = spine(group_of(leaf), cable % spines_);
    return id % 2 == 0 ? Link{leaf, top} : Link{top, leaf};
  }

  int distance(SwitchId from, SwitchId to) const override {
    if (from == to) return 0;
    return group_of(from) == group_of(to) ? 2 : 3;
  }

  void route(SwitchId from, SwitchId to, std::int32_t choice, Route& links) const override {
    if (from == to) return;
    if (group_of(from) == group_of(to)) {
      links.insert(links.end(), {up(from, choice % spines_), down(to, choice % spines_)});
      return;
    }
    const auto crossing = global_.in_turn(group_of(from), group_of(to), choice);
    links.insert(links.end(), {up(from, crossing.exit), crossing.id, down(to, crossing.entry)});
  }

  /// Within a group, the choice of spine spreads the traffic already.
  void detour(SwitchId from, SwitchId to, Random& random, Route& links) const override {
    const SwitchId via = random.below(first_spine_);
    const std::int32_t first = group_of(from);
    const std::int32_t last = group_of(to);
    if (first != last && group_of(via) != first && group_of(via) != last) {
      random_route(from, via, random, links);
      from = via;
    }
    random_route(from, to, random, links);
  }

  /// Up, across, down.
  std::int64_t channel_order(LinkId id) const override {
    return id >= global_.first_id() ? 1 : id % 2 * 2;
  }

  std::int32_t group_of(SwitchId at) const override { return at / leaves_; }

  bool crosses_global_link(SwitchId from, SwitchId to) const override {
    return group_of(from) != group_of(to);
  }

  std::string switch_name(SwitchId at) const override {
    if (at < first_spine_) return fmt::format("leaf ({},{})", group_of(at), at % leaves_);
    return fmt::format("spine ({},{})", (at - first_spine_) / spines_,
                       (at - first_spine_) % spines_);
  }

 private:
  SwitchId spine(std::int32_t group, int index) const {
    return first_spine_ + group * spines_.value() + index;
  }
  LinkId up(SwitchId leaf, int spine) const { return 2 * (leaf * spines_.value() + spine); }
  LinkId down(SwitchId leaf, int spine) const { return up(leaf, spine) + 1; }

  Divisor leaves_;
  Divisor spines_;
  SwitchId first_spine_;
  GlobalLinks global_;
};

}  // namespace

std::unique_ptr<Fabric> make_dragonfly_plus(const TopologyConfig& config) {
  const std::int64_t leaves = checked_count("routers_per_group", {config.routers_per_group});
  const std::int64_t spines = checked_count("spines_per_group", {config.spines_per_group});
  Layout layout = grouped_layout(config, leaves);
  const GlobalLinks global(
      config, spines, checked_count("the number of links", {config.groups, leaves, spines, 2}));
  layout.switches = checked_count("the number of switches", {config.groups, leaves + spines});
  layout.link_ids = global.end_id();
  return std::make_unique<DragonflyPlus>(std::move(layout), config, global);
}

}  // namespace tryst
