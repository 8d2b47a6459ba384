#pragma once

#include <functional>

#include "collectives/nccl/cut.hpp"
#include "workload/schedule.hpp"

// A kernel is a few lanes, each a schedule that some of the GPU's threads run beside the others.
// A stage is one pass over a slice: it is read from peers, summed, and written to peers. A send
// needs no receive, as long as the connection's buffer has room.
namespace tryst::nccl {

/// One rank's part in one channel of a collective.
struct LaneTask {
  const Channels* channels = nullptr;
  Cut cut;
  int channel = 0;
  Rank rank = 0;
  Rank root = 0;
  /// The vector, or the block of each rank.
  Bytes size;
};

Schedule ring_allreduce(LaneTask task);
Schedule ring_allgather(LaneTask task);
Schedule ring_reduce_scatter(LaneTask task);
Schedule ring_bcast(LaneTask task);
Schedule ring_reduce(LaneTask task);
/// The root turns the sums round within the first of these, and has nothing to do in the second.
Schedule tree_upwards(LaneTask task);
Schedule tree_downwards(LaneTask task);

/// What a rank sends to one peer, or receives from it, in a group of sends.
struct PeerBlock {
  Rank peer = 0;
  Place place;
  Bytes size;
  /// The largest slice, and how many channels lead to the peer.
  Bytes slice;
  int channels = 1;

  /// A block is spread over no more channels than can have an eighth of a slice.
  int channels_used() const;
};

/// Moves the channel's share of `block_at(0)`, `block_at(1)` and so on, up to `blocks`.
Schedule transfer_blocks(Step::Kind direction, int channel, std::int64_t blocks,
                         std::function<PeerBlock(std::int64_t)> block_at);

Schedule copy_locally(Place from, Place to, Bytes size);

}  // namespace tryst::nccl
