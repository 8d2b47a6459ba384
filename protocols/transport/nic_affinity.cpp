#include "protocols/transport/nic_affinity.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "sim/containers/flat_map.hpp"

namespace tryst {

NicAffinity::NicAffinity(const ProtocolConfig& config, const Directory& directory,
                         const NodeTree& tree, const Topology& topology)
    : config_(config.nic),
      directory_(directory),
      topology_(topology),
      numa_per_socket_(config.node.numa_per_socket) {
  if (config_.policy != NicPolicy::round_robin || config_.stripe_threshold != Bytes::max() ||
      !config_.in_use.empty() || !config_.assignment.empty())
    choose_nics();
  if (!tree.has_latencies()) return;
  latencies_.reserve(directory.ranks());
  for (Rank rank = 0; rank < directory.ranks(); ++rank) {
    const std::int32_t nic = port(rank).slot % nics_beside(rank);
    latencies_.push_back(tree.latency_to_nic(directory.locality(rank), numa_of(nic)));
  }
}

std::int32_t NicAffinity::numa_of(std::int32_t nic) const {
  return config_.numa.empty() ? 0 : config_.numa[nic % config_.numa.size()];
}

/// In an imported fabric, some nodes may have none of those that are listed.
std::vector<std::int32_t> NicAffinity::nics_in_use(NodeId node) const {
  std::vector<std::int32_t> nics = config_.in_use;
  std::erase_if(nics, [&](std::int32_t nic) { return nic >= topology_.nic_count(node); });
  if (!nics.empty()) return nics;
  nics.resize(topology_.nic_count(node));
  std::iota(nics.begin(), nics.end(), 0);
  return nics;
}

/// The ranks of a NUMA domain take turns among those that are equally near.
std::int32_t NicAffinity::nearest_nic(const Locality& at, const std::vector<std::int32_t>& nics,
                                      std::int32_t turn) const {
  const auto distance = [&](std::int32_t nic) {
    return std::pair(numa_of(nic) / numa_per_socket_ != at.socket, numa_of(nic) != at.numa);
  };
  std::vector<std::int32_t> nearest;
  for (const std::int32_t nic : nics) {
    if (!nearest.empty() && distance(nic) < distance(nearest.front())) nearest.clear();
    if (nearest.empty() || distance(nic) == distance(nearest.front())) nearest.push_back(nic);
  }
  return nearest[turn % nearest.size()];
}

void NicAffinity::choose_nics() {
  FlatMap<std::int64_t> slots_of_node;
  for (const Locality& at : directory_.localities()) {
    std::int64_t& slots = slots_of_node[at.node];
    slots = std::max<std::int64_t>(slots, at.slot + 1);
  }
  FlatMap<std::int32_t> turns;
  nics_.reserve(directory_.ranks());
  for (const Locality& at : directory_.localities()) {
    const std::vector<std::int32_t> nics = nics_in_use(at.node);
    if (!config_.assignment.empty()) {
      nics_.push_back(config_.assignment.at(at.slot));
    } else if (config_.policy == NicPolicy::nearest) {
      nics_.push_back(nearest_nic(at, nics, turns[pair_key(at.node, at.numa)]++));
    } else if (config_.policy == NicPolicy::block) {
      nics_.push_back(nics[at.slot * std::ssize(nics) / slots_of_node[at.node]]);
    } else {
      nics_.push_back(nics[at.slot % nics.size()]);
    }
  }
}

}  // namespace tryst
