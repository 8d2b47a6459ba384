#include "topology/fabrics/groups.hpp"

#include <fmt/format.h>

#include "sim/error.hpp"
#include "topology/fabrics/fabrics.hpp"

namespace tryst {

Layout grouped_layout(const TopologyConfig& config, std::int64_t routers) {
  checked_count("groups", {config.groups});
  const std::int64_t room = checked_count("nodes_per_router", {config.nodes_per_router, routers});
  const std::int64_t filled =
      checked_count("nodes_per_group", {config.nodes_per_group.value_or(room)});
  if (filled > room) {
    throw InputError(fmt::format(
        "topology: nodes_per_group is {}, but a group's routers have room for {}", filled, room));
  }
  if (filled == room) {
    return regular_layout(config, {config.groups, routers, config.nodes_per_router},
                          config.nodes_per_router);
  }

  Layout layout = regular_layout(config, {config.groups, filled}, config.nodes_per_router);
  for (NodeId node = 0; node < layout.nodes; ++node) {
    const std::int64_t at = node / filled * routers + node % filled / config.nodes_per_router;
    layout.attachments.emplace_back(layout.nics_per_node, Attachment{static_cast<SwitchId>(at)});
  }
  return layout;
}

GlobalLinks::GlobalLinks(const TopologyConfig& config, std::int64_t gateways, LinkId first_id)
    : groups_(checked_count("groups", {config.groups})),
      per_pair_(checked_count("links_per_group_pair", {config.links_per_group_pair})),
      gateways_(static_cast<std::int32_t>(gateways)),
      first_id_(first_id) {
  checked_count("the number of global links", {groups_, groups_, per_pair_});
}

GlobalLinks::Ends GlobalLinks::ends(LinkId id) const {
  const auto index = static_cast<std::int32_t>(id - first_id_);
  const std::int32_t from = index / per_pair_ / (groups_ - 1);
  const std::int32_t to = other_at_index(index / per_pair_ % (groups_ - 1), from);
  return {from, to, crossing(from, to, index % per_pair_)};
}

}  // namespace tryst
