#pragma once

#include "workload/collective_call.hpp"
#include "workload/communicator.hpp"

namespace tryst {

/// The buffers are MPI's own: `input` is the send buffer, which no step writes, and `output` the
/// receive buffer. A bcast works in `output` alone. Blocks lie end to end in rank order. In a
/// neighbour collective they follow Communicator::edges_from in `input`, and sources_of in
/// `output`.
struct BufferSizes {
  Bytes input;
  Bytes output;
  Bytes scratch;
};

/// What MPI itself asks of the caller, and so without scratch.
BufferSizes user_buffer_sizes(const CollectiveCall& call, const Communicator& comm, Rank rank);

}  // namespace tryst
