#pragma once

#include <cstddef>
#include <vector>

#include "runner/mpi/api.hpp"
#include "workload/collective_call.hpp"
#include "workload/communicator.hpp"

namespace tryst {

/// One rank's call of the MPI library's own collective, with its blocks laid end to end.
class LibraryCollective {
 public:
  LibraryCollective(const CollectiveCall& call, const Communicator& comm, Rank rank);

  Bytes input_size() const { return sent_.total; }
  Bytes output_size() const { return received_.total; }

  /// Blocks if `request` is null. A bcast has only the output.
  void call(const std::byte* input, std::byte* output, MPI_Comm comm, MPI_Request* request) const;

 private:
  struct Blocks {
    void add(Bytes size);

    std::vector<int> counts;
    std::vector<int> offsets;
    Bytes total;
  };

  void lay_out_blocks(const CollectiveCall& call, const Communicator& comm, Rank rank);
  void lay_out_edges(const Communicator& comm, Rank rank);

  CollectiveKind kind_;
  Rank root_;
  Reduction reduction_;
  /// The vector, or this rank's block.
  Bytes own_;
  Blocks sent_;
  Blocks received_;
  /// For a reduce_scatter, each rank's share.
  std::vector<int> elements_;
};

}  // namespace tryst
