#pragma once

#include <span>
#include <vector>

#include "collectives/nccl/gpu_node.hpp"

// The orders in which NCCL's channels pass through the GPUs of one node. The library searches for
// them, so as to load the links evenly.
namespace tryst::nccl {

/// Positions in the list of GPUs that was searched.
using NodeOrder = std::vector<std::int32_t>;

struct NodeOrders {
  /// One of each for every channel that the search has found room for.
  std::vector<NodeOrder> rings;
  std::vector<NodeOrder> chains;
};

/// A link is shared among so many channels, each of which one block of threads can fill.
int channels_on_link(const GpuNode& node);

/// For a communicator within one node: as many closed rings as the links have room for.
NodeOrders orders_within_node(const GpuNode& node, std::span<const GpuId> gpus);

/// One channel for each NIC that is nearest to some of the GPUs. A ring comes in and leaves beside
/// that NIC, and a tree's chain starts with the GPUs beside it.
NodeOrders orders_between_nodes(const GpuNode& node, std::span<const GpuId> gpus);

}  // namespace tryst::nccl
