// The collectives that only move data. On an intercommunicator, one with a root is called with
// MPI_ROOT there, and with MPI_PROC_NULL by the rest of that group.

#include "programs/mpi/engine/collectives.hpp"

#include "programs/mpi/binding/block_parameters.hpp"
#include "programs/mpi/binding/forms.hpp"
#include "programs/mpi/engine/inter_collectives.hpp"

namespace tryst::mpi {
namespace {

Start describe_barrier(Comm& comm) { return intra::barrier(comm); }

Start describe_bcast(EvenBlocks data, int root, Comm& comm) {
  if (!comm.is_inter()) return intra::bcast(*data, root, comm);
  if (root == mpi_proc_null) return exchanging({}, comm);
  if (root == mpi_root) return exchanging({.sends = inter::same_with_each(*data, comm)}, comm);
  return exchanging({.receives = inter::with_root(*data, root, comm)}, comm);
}

std::optional<Blocks> at_root(const auto& all, int root, const Comm& comm) {
  return comm.rank == root ? std::optional(all.for_peers(comm.size())) : std::nullopt;
}

template <CollectiveKind Kind, class All>
Start describe_gather(EvenBlocks own, All all, int root, Comm& comm) {
  if (!comm.is_inter())
    return intra::gather(Kind, own.unless_in_place(), at_root(all, root, comm), root, comm);
  if (root == mpi_proc_null) return exchanging({}, comm);
  if (root != mpi_root) return exchanging({.sends = inter::with_root(*own, root, comm)}, comm);
  return exchanging({.receives = inter::with_each(all.for_peers(comm.peers()))}, comm);
}

template <CollectiveKind Kind, class All>
Start describe_scatter(All all, EvenBlocks own, int root, Comm& comm) {
  if (!comm.is_inter())
    return intra::scatter(Kind, at_root(all, root, comm), own.unless_in_place(), root, comm);
  if (root == mpi_proc_null) return exchanging({}, comm);
  if (root != mpi_root) return exchanging({.receives = inter::with_root(*own, root, comm)}, comm);
  return exchanging({.sends = inter::with_each(all.for_peers(comm.peers()))}, comm);
}

template <CollectiveKind Kind, class All>
Start describe_allgather(EvenBlocks own, All all, Comm& comm) {
  const Blocks blocks = all.for_peers(comm.peers());
  if (!comm.is_inter()) return intra::allgather(Kind, own.unless_in_place(), blocks, comm);
  return exchanging({inter::same_with_each(*own, comm), inter::with_each(blocks)}, comm);
}

template <CollectiveKind Kind, class All>
Start describe_alltoall(All sent, All received, Comm& comm) {
  const Blocks in = received.for_peers(comm.peers());
  const Blocks out = sent.is_in_place() ? in : sent.for_peers(comm.peers());
  if (!comm.is_inter()) return intra::alltoall(Kind, out, in, comm);
  return exchanging({inter::with_each(out), inter::with_each(in)}, comm);
}

/// On a ring of one or two, both neighbours are one rank: the lane tells the directions apart.
Start with_neighbours(const Neighbours& neighbours, const Blocks& out, const Blocks& in,
                      Comm& comm) {
  const int lanes = std::holds_alternative<Cartesian>(comm.topology) ? ~0 : 0;
  Exchange exchange;
  for (int i = 0; i < out.size(); ++i) {
    exchange.sends.push_back({neighbours.destinations[i], out[i], i & lanes});
  }
  for (int i = 0; i < in.size(); ++i) {
    exchange.receives.push_back({neighbours.sources[i], in[i], (i ^ 1) & lanes});
  }
  return exchanging(std::move(exchange), comm);
}

Blocks blocks_for(const auto& all, const std::vector<int>& peers) {
  return peers.empty() ? Blocks(std::vector<Data>())
                       : all.for_peers(static_cast<int>(peers.size()));
}

template <class All>
Start describe_neighbor_allgather(EvenBlocks own, All all, Comm& comm) {
  const Neighbours neighbours = neighbours_in(comm.topology, comm.rank);
  std::vector<Data> copies(neighbours.destinations.size());
  for (Data& copy : copies) copy = Data(*own);
  return with_neighbours(neighbours, Blocks(copies), blocks_for(all, neighbours.sources), comm);
}

template <class All>
Start describe_neighbor_alltoall(All sent, All received, Comm& comm) {
  const Neighbours neighbours = neighbours_in(comm.topology, comm.rank);
  return with_neighbours(neighbours, blocks_for(sent, neighbours.destinations),
                         blocks_for(received, neighbours.sources), comm);
}

}  // namespace

TRYST_COLLECTIVE(Barrier, barrier, describe_barrier)
TRYST_COLLECTIVE(Bcast, bcast, describe_bcast)
TRYST_COLLECTIVE(Gather, gather, describe_gather<CollectiveKind::gather, EvenBlocks>)
TRYST_COLLECTIVE(Gatherv, gatherv, describe_gather<CollectiveKind::gatherv, VectorBlocks>)
TRYST_COLLECTIVE(Scatter, scatter, describe_scatter<CollectiveKind::scatter, EvenBlocks>)
TRYST_COLLECTIVE(Scatterv, scatterv, describe_scatter<CollectiveKind::scatterv, VectorBlocks>)
TRYST_COLLECTIVE(Allgather, allgather, describe_allgather<CollectiveKind::allgather, EvenBlocks>)
TRYST_COLLECTIVE(Allgatherv, allgatherv,
                 describe_allgather<CollectiveKind::allgatherv, VectorBlocks>)
TRYST_COLLECTIVE(Alltoall, alltoall, describe_alltoall<CollectiveKind::alltoall, EvenBlocks>)
TRYST_COLLECTIVE(Alltoallv, alltoallv, describe_alltoall<CollectiveKind::alltoallv, VectorBlocks>)
TRYST_COLLECTIVE(Alltoallw, alltoallw, describe_alltoall<CollectiveKind::alltoallv, MixedBlocks>)

TRYST_COLLECTIVE(Neighbor_allgather, neighbor_allgather, describe_neighbor_allgather<EvenBlocks>)
TRYST_COLLECTIVE(Neighbor_allgatherv, neighbor_allgatherv,
                 describe_neighbor_allgather<VectorBlocks>)
TRYST_COLLECTIVE(Neighbor_alltoall, neighbor_alltoall, describe_neighbor_alltoall<EvenBlocks>)
TRYST_COLLECTIVE(Neighbor_alltoallv, neighbor_alltoallv, describe_neighbor_alltoall<VectorBlocks>)
TRYST_COLLECTIVE(Neighbor_alltoallw, neighbor_alltoallw,
                 describe_neighbor_alltoall<NeighbourMixedBlocks>)

}  // namespace tryst::mpi
