#include "collectives/buffers.hpp"

#include <numeric>

#include "collectives/shapes/graph.hpp"

namespace tryst {
namespace {

BufferSizes neighbor_buffer_sizes(const Communicator& comm, Rank rank) {
  BufferSizes sizes;
  for (const GraphEdge& edge : comm.edges_from(rank)) sizes.input += edge.bytes;
  for (const coll::IncomingEdge& in : coll::edges_to(comm, rank)) sizes.output += in.edge->bytes;
  return sizes;
}

}  // namespace

BufferSizes user_buffer_sizes(const CollectiveCall& call, const Communicator& comm, Rank rank) {
  const auto sum = [&](const std::vector<Bytes>& sizes) {
    return sizes.empty() ? call.size * comm.size()
                         : std::accumulate(sizes.begin(), sizes.end(), 0_B);
  };
  const Bytes own = call.sizes.empty() ? call.size : call.sizes[rank];
  const auto at_root = [&](Bytes bytes) { return rank == call.root ? bytes : 0_B; };

  using enum CollectiveKind;
  switch (call.kind) {
    case barrier:
      return {};
    case bcast:
      return {.output = own};
    case reduce:
      return {own, at_root(own)};
    case allreduce:
    case scan:
    case exscan:
      return {own, own};
    case gather:
    case gatherv:
      return {own, at_root(sum(call.sizes))};
    case scatter:
    case scatterv:
      return {at_root(sum(call.sizes)), own};
    case allgather:
    case allgatherv:
      return {own, sum(call.sizes)};
    case alltoall:
    case alltoallv:
      return {sum(call.sizes), sum(call.receive_sizes)};
    case reduce_scatter:
      return {sum(call.sizes), own};
    case neighbor_alltoallv:
      break;
  }
  return neighbor_buffer_sizes(comm, rank);
}

}  // namespace tryst
