#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "topology/divisor.hpp"
#include "topology/fabrics/fabrics.hpp"

namespace tryst {
namespace {

/// One level of switches. The `width` switches at the top of a subtree are numbered together.
struct TreeLevel {
  SwitchId first_switch = 0;
  Divisor width;
  /// Towards the level above, where each subtree joins `siblings` of this level's.
  LinkId first_link = 0;
  Divisor siblings;
  Divisor parents;
  Divisor uplinks;
};

/// A fat tree with any taper. A route climbs to the lowest common subtree, and its uplinks follow
/// from the destination alone (D-mod-k), so a shift meets no contention in a full tree.
class FatTree final : public Fabric {
 public:
  FatTree(Layout layout, std::vector<TreeLevel> levels)
      : Fabric(std::move(layout)), levels_(std::move(levels)) {}

  std::optional<Link> link(LinkId id) const override {
    const TreeLevel& level = level_with(&TreeLevel::first_link, id);
    const TreeLevel& above = *(&level + 1);
    const auto cable = static_cast<std::int32_t>((id - level.first_link) / 2);
    const std::int32_t index = cable / level.uplinks;
    const SwitchId child = level.first_switch + index;
    const SwitchId parent = above.first_switch +
                            index / level.width / level.siblings * above.width.value() +
                            place_above(level, index % level.width, cable % level.uplinks);
    return id % 2 == 0 ? Link{child, parent} : Link{parent, child};
  }

  int distance(SwitchId from, SwitchId to) const override {
    int hops = 0;
    for (auto level = levels_.begin(); from != to; ++level, hops += 2) {
      from = from / level->siblings;
      to = to / level->siblings;
    }
    return hops;
  }

  void route(SwitchId from, SwitchId to, std::int32_t choice, Route& links) const override {
    std::size_t up = links.size();
    links.resize(up + distance(from, to));
    std::size_t down = links.size();
    std::int32_t place = 0;
    for (auto level = levels_.begin(); from != to; ++level) {
      const std::int32_t port = choice % level->uplinks;
      const auto uplink = [&](std::int32_t subtree) {
        const std::int32_t index = subtree * level->width.value() + place;
        return level->first_link + 2 * (index * level->uplinks.value() + port);
      };
      links[up++] = uplink(from);
      links[--down] = uplink(to) + 1;
      place = place_above(*level, place, port);
      choice = choice / level->parents;
      from = from / level->siblings;
      to = to / level->siblings;
    }
  }

  /// A random way up spreads the traffic already.
  void detour(SwitchId from, SwitchId to, Random& random, Route& links) const override {
    random_route(from, to, random, links);
  }

  /// Up the levels, then down them: one channel is enough.
  std::int64_t channel_order(LinkId id) const override {
    const std::int64_t height = &level_with(&TreeLevel::first_link, id) - levels_.data();
    return id % 2 == 0 ? height : 2 * std::ssize(levels_) - height;
  }

  std::string switch_name(SwitchId at) const override {
    const TreeLevel& level = level_with(&TreeLevel::first_switch, at);
    return fmt::format("switch ({},{})", &level - levels_.data(), at - level.first_switch);
  }

 private:
  static std::int32_t place_above(const TreeLevel& level, std::int32_t place, std::int32_t port) {
    return place * level.parents.value() + port % level.parents;
  }

  template <class Id>
  const TreeLevel& level_with(Id TreeLevel::* first, Id id) const {
    return *(std::ranges::upper_bound(levels_, id, {}, first) - 1);
  }

  std::vector<TreeLevel> levels_;
};

void check_tree_lists(const TopologyConfig& config) {
  if (config.children.empty()) {
    throw InputError(
        "topology: a fat tree needs children, such as [16, 32] for 32 leaves of 16 nodes");
  }
  const auto check = [&](std::string_view key, const std::vector<std::int64_t>& list) {
    if (list.size() == config.children.size() - 1) return;
    throw InputError(
        fmt::format("topology: {} needs an entry for each level below the top: {}, not {}", key,
                    config.children.size() - 1, list.size()));
  };
  check("parents", config.parents);
  if (!config.links_per_parent.empty()) check("links_per_parent", config.links_per_parent);
}

/// A number of nodes alone gives two levels, and no `parents` no taper.
TopologyConfig with_tree_defaults(TopologyConfig config) {
  if (config.children.empty() && config.nodes) {
    const auto per_leaf = static_cast<std::int64_t>(std::ceil(std::sqrt(*config.nodes)));
    config.children = {per_leaf, (*config.nodes + per_leaf - 1) / per_leaf};
  }
  if (config.parents.empty() && !config.children.empty()) {
    config.parents.assign(config.children.begin(), config.children.end() - 1);
  }
  return config;
}

}  // namespace

std::unique_ptr<Fabric> make_fat_tree(const TopologyConfig& given) {
  const TopologyConfig config = with_tree_defaults(given);
  check_tree_lists(config);
  const auto& children = config.children;
  std::int64_t subtrees = checked_count("the size given by children", children) / children.front();
  Layout layout = regular_layout(config, {children.rbegin(), children.rend()}, children.front());

  std::vector<TreeLevel> levels;
  for (std::int32_t width = 1;;) {
    const std::size_t height = levels.size();
    const std::int64_t switches = checked_count("the number of switches", {subtrees, width});
    TreeLevel& level =
        levels.emplace_back(TreeLevel{layout.switches, Divisor(width), layout.link_ids});
    layout.switches = checked_count("the number of switches", {layout.switches + switches});
    if (height == config.parents.size()) break;

    const std::int64_t cables =
        config.links_per_parent.empty() ? 1 : config.links_per_parent[height];
    level.siblings = Divisor(static_cast<std::int32_t>(children[height + 1]));
    level.parents = Divisor(checked_count("parents", {config.parents[height]}));
    level.uplinks = Divisor(checked_count("links_per_parent", {level.parents.value(), cables}));
    layout.link_ids = checked_count("the number of links",
                                    {layout.link_ids + 2 * switches * level.uplinks.value()});
    width = checked_count("the number of switches", {width, level.parents.value()});
    subtrees /= level.siblings.value();
  }
  return std::make_unique<FatTree>(std::move(layout), std::move(levels));
}

}  // namespace tryst
