#pragma once

#include <cstring>
#include <optional>
#include <vector>

#include "programs/mpi/datatypes/op.hpp"
#include "programs/mpi/engine/blocks.hpp"
#include "programs/mpi/engine/request.hpp"

// The collectives of an intracommunicator. The simulator times the machine's own algorithm, while
// the data goes straight from those that give it to those that want it. What is absent is
// MPI_IN_PLACE, or not significant on this rank.
namespace tryst::mpi::intra {

Start barrier(Comm& comm);
Start bcast(const Data& data, int root, Comm& comm);
Start gather(CollectiveKind kind, const std::optional<Data>& own, const std::optional<Blocks>& all,
             int root, Comm& comm);
Start scatter(CollectiveKind kind, const std::optional<Blocks>& all, const std::optional<Data>& own,
              int root, Comm& comm);
Start allgather(CollectiveKind kind, const std::optional<Data>& own, const Blocks& all, Comm& comm);
Start alltoall(CollectiveKind kind, const Blocks& out, const Blocks& in, Comm& comm);
/// Also allreduce, scan and exscan.
Start reduce(CollectiveKind kind, const Data& operand, const std::optional<Data>& result, Op& op,
             int root, Comm& comm);
Start reduce_scatter(const Blocks& operand, const Data& result, Op& op, Comm& comm);

/// For the library's own use.
template <class T>
T bcast_value(T value, int root, Comm& comm) {
  run(bcast(Data::of_bytes(&value, sizeof value), root, comm));
  return value;
}

template <class T>
std::vector<T> allgather_value(const T& value, Comm& comm) {
  std::vector<T> all(comm.size());
  run(allgather(CollectiveKind::allgather, Data::of_bytes(&value, sizeof value),
                Blocks(Data::of_bytes(all.data(), sizeof value), comm.size()), comm));
  return all;
}

}  // namespace tryst::mpi::intra
