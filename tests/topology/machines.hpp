#pragma once

#include <vector>

#include "topology/config.hpp"

namespace tryst {

inline TopologyConfig star_of(std::int64_t nodes) { return {.nodes = nodes}; }

inline TopologyConfig torus_of(std::vector<std::int64_t> dims) {
  return {.kind = TopologyKind::torus, .dims = std::move(dims)};
}

inline TopologyConfig dragonfly_of(std::int64_t groups, std::int64_t routers, std::int64_t nodes,
                                   std::int64_t links = 1) {
  return {.kind = TopologyKind::dragonfly,
          .nodes_per_router = nodes,
          .groups = groups,
          .routers_per_group = routers,
          .links_per_group_pair = links};
}

inline TopologyConfig fat_tree_of(std::vector<std::int64_t> children,
                                  std::vector<std::int64_t> parents) {
  return {.kind = TopologyKind::fat_tree,
          .children = std::move(children),
          .parents = std::move(parents)};
}

/// Hosts a0 and a1 on the switch "left", and b0 and b1 on "right".
inline TopologyConfig dumbbell(std::optional<Rate> middle = std::nullopt) {
  return {.kind = TopologyKind::graph,
          .graph = {{"left", "right"},
                    {"a0", "a1", "b0", "b1"},
                    {{"a0", "left"},
                     {"a1", "left"},
                     {"right", "b0"},
                     {"right", "b1"},
                     {"left", "right", middle}}}};
}

/// A small machine of every kind, and some with faults.
inline std::vector<TopologyConfig> assorted_machines() {
  TopologyConfig mesh = torus_of({3, 1, 4, 2});
  mesh.unwrapped = {2};
  mesh.dimension_order = {2, 0, 3, 1};
  TopologyConfig plus = dragonfly_of(4, 3, 2, 5);
  plus.kind = TopologyKind::dragonfly_plus;
  plus.spines_per_group = 2;
  plus.nodes_per_group = 5;
  TopologyConfig aries = dragonfly_of(3, 1, 1, 4);
  aries.kind = TopologyKind::aries;
  aries.chassis_per_group = 3;
  aries.routers_per_chassis = 3;
  TopologyConfig tree = fat_tree_of({3, 3, 2}, {2, 2});
  tree.links_per_parent = {1, 2};
  tree.nics_per_node = 2;
  TopologyConfig broken_torus = torus_of({4, 4});
  broken_torus.failed_links = {{"switch (0,0)", "switch (0,1)"}, {"switch (2,1)", "switch (3,1)"}};
  TopologyConfig broken_dragonfly = dragonfly_of(4, 3, 2);
  broken_dragonfly.failed_links = {{"switch (0,0)", "switch (1,0)"},
                                   {"switch (2,0)", "switch (2,1)"}};
  TopologyConfig broken_tree = fat_tree_of({4, 4}, {2});
  broken_tree.failed_links = {{"switch (0,1)", "switch (1,0)"}, {"switch (0,2)", "switch (1,1)"}};
  return {star_of(6),
          torus_of({8}),
          torus_of({4, 5}),
          mesh,
          dragonfly_of(5, 3, 2),
          dragonfly_of(3, 4, 2, 3),
          dragonfly_of(4, 1, 3),
          plus,
          aries,
          tree,
          dumbbell(),
          broken_torus,
          broken_dragonfly,
          broken_tree};
}

}  // namespace tryst
