#pragma once

#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "programs/mpi/objects/error.hpp"

namespace tryst::mpi {

struct Cartesian {
  std::vector<int> extents;
  std::vector<int> is_periodic;

  std::vector<int> coordinates_of(int rank) const;
  /// mpi_proc_null beyond an edge.
  int rank_at(std::span<const int> coordinates) const;
  int shifted(int rank, int axis, int distance) const;
};

/// As the arguments of MPI_Graph_create.
struct Graph {
  std::vector<int> index;
  std::vector<int> edges;

  std::span<const int> neighbours_of(int rank) const;
};

struct DistributedGraph {
  struct Edges {
    std::vector<int> peers;
    std::vector<int> weights;
  };

  Edges incoming;
  Edges outgoing;
  bool is_weighted = false;
};

using Topology = std::variant<std::monostate, Cartesian, Graph, DistributedGraph>;

/// In the order of a neighbour collective's blocks.
struct Neighbours {
  std::vector<int> sources;
  std::vector<int> destinations;
};

Neighbours neighbours_in(const Topology& topology, int rank);

/// As MPI_Dims_create: factors as near to each other as can be, the largest first.
std::vector<int> balanced_factors(int product, int count);

}  // namespace tryst::mpi
