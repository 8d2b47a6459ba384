#pragma once

#include <memory>
#include <vector>

#include "topology/topology.hpp"

namespace tryst {

inline std::unique_ptr<Topology> torus_of(const std::vector<std::int64_t>& dims) {
  return make_topology({.kind = TopologyKind::torus, .dims = dims});
}

/// Four groups of eight nodes.
inline std::unique_ptr<Topology> small_dragonfly() {
  return make_topology({.kind = TopologyKind::dragonfly,
                        .nodes_per_router = 2,
                        .groups = 4,
                        .routers_per_group = 4});
}

}  // namespace tryst
