#pragma once

#include <memory>

#include "topology/config.hpp"
#include "topology/fabric.hpp"

// One function for each kind of topology. All throw InputError.
namespace tryst {

std::unique_ptr<Fabric> make_star(const TopologyConfig& config, std::int64_t nodes_wanted);
std::unique_ptr<Fabric> make_torus(const TopologyConfig& config);
std::unique_ptr<Fabric> make_dragonfly(const TopologyConfig& config);
std::unique_ptr<Fabric> make_dragonfly_plus(const TopologyConfig& config);
std::unique_ptr<Fabric> make_aries(const TopologyConfig& config);
std::unique_ptr<Fabric> make_fat_tree(const TopologyConfig& given);
std::unique_ptr<Fabric> make_graph(const TopologyConfig& config);

/// `whole` with the failed and slow links of `config`.
std::unique_ptr<Fabric> damage(std::unique_ptr<Fabric> whole, const TopologyConfig& config);

/// The nodes of a fabric that has a place for one at each point of `shape`.
Layout regular_layout(const TopologyConfig& config, const std::vector<std::int64_t>& shape,
                      std::int64_t nodes_per_switch);

}  // namespace tryst
