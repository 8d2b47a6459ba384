#pragma once

#include "collectives/call/blocks.hpp"
#include "collectives/nccl/cost_rule.hpp"

namespace tryst::nccl {

/// How a collective's data is dealt to the channels. It goes in rounds, in each of which every
/// channel takes a few chunks, and a chunk is passed on in slices.
struct Cut {
  int channels = 1;
  /// The largest chunk, and what those of the last round are a multiple of.
  Bytes chunk;
  Bytes granule;
  /// The slots of a connection's buffer that a slice takes.
  int slice_steps = 1;
  /// A chunk above this goes in two slices.
  Bytes least_slice = Bytes::max();

  /// Of a round that has `left` bytes still to move, and `parts` chunks for each channel.
  Bytes chunk_for(Bytes left, std::int64_t parts) const;
  coll::Blocks slices_of(Bytes size) const;
};

/// `size` is of all ranks' blocks together. With `channels_asked` at zero, a small call leaves some
/// channels idle.
Cut cut_for(CollectiveKind kind, Bytes size, Method method, const Channels& channels,
            int channels_asked, Bytes buffer_size);

}  // namespace tryst::nccl
