#pragma once

#include <vector>

#include "collectives/call/hierarchy.hpp"
#include "collectives/nccl/config.hpp"
#include "collectives/nccl/gpu_node.hpp"

namespace tryst::nccl {

/// The ranks of a communicator in some order, node after node.
struct RankOrder {
  std::vector<Rank> ranks;
  /// By rank.
  std::vector<Rank> positions;

  Rank size() const { return static_cast<Rank>(ranks.size()); }
  /// The rank so many places on from `rank`, round the ring. It may be negative.
  Rank after(Rank rank, std::int64_t places) const {
    return ranks[((positions[rank] + places) % size() + size()) % size()];
  }
};

/// A rank's neighbours in a tree.
struct TreePlace {
  /// Empty at the root.
  std::vector<Rank> parent;
  std::vector<Rank> children;
};

/// A communicator's channels. Each is a ring and a tree through all its ranks, and carries a share
/// of a collective's data beside the others.
class Channels {
 public:
  /// Throws an InputError with no location if two ranks share a GPU.
  Channels(const Communicator& comm, std::span<const Locality> localities, const GpuNode& node,
           const Settings& settings);

  Rank ranks() const { return rings_.front().size(); }
  const coll::Hierarchy& hierarchy() const { return hierarchy_; }
  /// Those that take different ways. The library uses each twice, unless it is told a number.
  int distinct() const { return static_cast<int>(rings_.size()); }
  int count() const { return count_; }

  const RankOrder& ring(int channel) const { return rings_[channel % distinct()]; }
  /// A chain within each node, and a binary tree between the nodes. The second use of a way has
  /// another tree, whose inner nodes are the leaves of the first.
  TreePlace tree(int channel, Rank rank) const;

 private:
  coll::Hierarchy hierarchy_;
  std::vector<RankOrder> rings_;
  std::vector<RankOrder> chains_;
  int count_ = 0;
};

}  // namespace tryst::nccl
