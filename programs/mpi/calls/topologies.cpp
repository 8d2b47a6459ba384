// Ranks are never reordered: --map places them.

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <vector>

#include "programs/mpi/binding/entry.hpp"
#include "programs/mpi/engine/collectives.hpp"

namespace tryst::mpi {
namespace {

template <class Kind>
const Kind& topology_of(const Comm& comm) {
  const Kind* topology = std::get_if<Kind>(&comm.topology);
  require(topology != nullptr, mpi_err_topology, "the communicator has no topology of that kind");
  return *topology;
}

void copy_at_most(std::span<const int> from, int most, int* to) {
  std::copy_n(from.begin(), std::min<std::ptrdiff_t>(most, std::ssize(from)), to);
}

/// The first `size` ranks get the topology.
void create_with(Topology topology, std::int64_t size, Comm& comm, Handles<Comm> handle) {
  comm.require_intra();
  require(size <= comm.size(), mpi_err_arg, "the topology has more ranks than the communicator");
  const auto made =
      size == comm.size() ? duplicate(comm) : split(comm, {.color = comm.rank < size ? 0 : -1});
  if (made) made->topology = std::move(topology);
  handle.set(made);
}

std::int64_t ranks_in_grid(const std::vector<int>& extents) {
  std::int64_t product = 1;
  for (const int extent : extents) {
    require(extent >= 0, mpi_err_dims, "a dimension is negative");
    product = std::min(product * extent, std::int64_t{1} << 31);
  }
  return product;
}

void create_grid(Comm& comm, int axes, const int* extents, const int* periods, int /*reorder*/,
                 Handles<Comm> handle) {
  Cartesian grid{ints_of(extents, axes), ints_of(periods, axes)};
  for (int& flag : grid.is_periodic) flag = flag != 0 ? 1 : 0;
  create_with(grid, ranks_in_grid(grid.extents), comm, handle);
}

void create_subgrid(Comm& comm, const int* is_kept, Handles<Comm> handle) {
  const auto& grid = topology_of<Cartesian>(comm);
  std::vector<int> corner = grid.coordinates_of(comm.rank);
  Cartesian part;
  for (std::size_t axis = 0; axis < corner.size(); ++axis) {
    if (is_kept[axis] == 0) continue;
    corner[axis] = 0;
    part.extents.push_back(grid.extents[axis]);
    part.is_periodic.push_back(grid.is_periodic[axis]);
  }
  const auto made = split(comm, {.color = grid.rank_at(corner), .gathers_keys = true});
  made->topology = part;
  handle.set(part.extents.empty() && comm.rank > 0 && !abi::gives_all_a_point ? nullptr : made);
}

void create_dimensions(int ranks, int axes, int* extents) {
  std::vector<int> given = ints_of(extents, axes);
  const auto open = static_cast<int>(std::erase(given, 0));
  const std::int64_t fixed = ranks_in_grid(given);
  require(ranks > 0 && ranks % fixed == 0 && (open > 0 || ranks == fixed), mpi_err_dims,
          "the given dimensions do not divide the ranks");
  for (const int factor : balanced_factors(static_cast<int>(ranks / fixed), open)) {
    *std::find(extents, extents + axes, 0) = factor;
  }
}

void create_graph(Comm& comm, int nodes, const int* index, const int* edges, int /*reorder*/,
                  Handles<Comm> handle) {
  Graph graph{ints_of(index, nodes)};
  require(std::ranges::is_sorted(graph.index), mpi_err_arg, "the index is not ascending");
  graph.edges = ints_of(edges, nodes > 0 ? graph.index.back() : 0);
  for (const int end : graph.edges) checked_index(end, graph.index.size(), mpi_err_arg, "node");
  create_with(graph, nodes, comm, handle);
}

DistributedGraph::Edges edges_of(int count, const int* peers, Weights weights, const Comm& comm) {
  DistributedGraph::Edges edges{ints_of(peers, count),
                                ints_of(weights.values, weights.are_given ? count : 0)};
  for (const int peer : edges.peers) comm.place_of(peer);
  return edges;
}

void create_adjacent(Comm& comm, int in_degree, const int* sources, Weights in_weights,
                     int out_degree, const int* destinations, Weights out_weights, Info* /*info*/,
                     int /*reorder*/, Handles<Comm> handle) {
  create_with(
      DistributedGraph{edges_of(in_degree, sources, in_weights, comm),
                       edges_of(out_degree, destinations, out_weights, comm), in_weights.are_given},
      comm.size(), comm, handle);
}

/// One end of an edge, on its way to the rank at that end.
struct EdgeEnd {
  int peer = 0;
  int weight = 0;
  int is_outgoing = 0;
};

std::vector<std::vector<EdgeEnd>> exchange_ends(const std::vector<std::vector<EdgeEnd>>& sent,
                                                Comm& comm) {
  std::vector<std::size_t> counts(sent.size());
  std::ranges::transform(sent, counts.begin(), &std::vector<EdgeEnd>::size);
  const Blocks each_count(Data::of_bytes(counts.data(), sizeof counts[0]), comm.size());
  run(intra::alltoall(CollectiveKind::alltoall, each_count, each_count, comm));

  std::vector<std::vector<EdgeEnd>> received(sent.size());
  std::vector<Data> out;
  std::vector<Data> in;
  for (std::size_t rank = 0; rank < sent.size(); ++rank) {
    received[rank].resize(counts[rank]);
    out.push_back(Data::of(sent[rank]));
    in.push_back(Data::of(received[rank]));
  }
  run(intra::alltoall(CollectiveKind::alltoallv, Blocks(out), Blocks(in), comm));
  return received;
}

void create_distributed(Comm& comm, int count, const int* sources, const int* degrees,
                        const int* destinations, Weights weights, Info* /*info*/, int /*reorder*/,
                        Handles<Comm> handle) {
  comm.require_intra();
  std::vector<std::vector<EdgeEnd>> sent(comm.size());
  const auto to = [&](int rank) -> auto& {
    return sent[checked_index(rank, sent.size(), mpi_err_rank, "rank")];
  };
  for (int i = 0, edge = 0; i < count; ++i) {
    for (const int end = edge + degrees[i]; edge < end; ++edge) {
      const int weight = weights.are_given ? weights.values[edge] : 1;
      to(sources[i]).push_back({destinations[edge], weight, 1});
      to(destinations[edge]).push_back({sources[i], weight, 0});
    }
  }
  DistributedGraph graph{.is_weighted = weights.are_given};
  for (const std::vector<EdgeEnd>& ends : exchange_ends(sent, comm)) {
    for (const auto [peer, weight, is_outgoing] : ends) {
      DistributedGraph::Edges& edges = is_outgoing != 0 ? graph.outgoing : graph.incoming;
      edges.peers.push_back(peer);
      if (graph.is_weighted) edges.weights.push_back(weight);
    }
  }
  create_with(graph, comm.size(), comm, handle);
}

void copy_edges(const DistributedGraph::Edges& edges, int most, int* peers, Weights weights) {
  copy_at_most(edges.peers, most, peers);
  if (weights.are_given) copy_at_most(edges.weights, most, weights.values);
}

}  // namespace

TRYST_MPI(Topo_test, topo_test, [](Comm& comm, int& kind) {
  kind = std::array{mpi_undefined, mpi_cart, mpi_graph, mpi_dist_graph}[comm.topology.index()];
})
TRYST_MPI(Dims_create, dims_create, create_dimensions)
TRYST_MPI(Cart_create, cart_create, create_grid)
TRYST_MPI(Cart_sub, cart_sub, create_subgrid)
TRYST_MPI(Cartdim_get, cartdim_get, [](Comm& comm, int& axes) {
  axes = static_cast<int>(topology_of<Cartesian>(comm).extents.size());
})
TRYST_MPI(Cart_get, cart_get,
          [](Comm& comm, int most, int* extents, int* periods, int* coordinates) {
            const auto& grid = topology_of<Cartesian>(comm);
            copy_at_most(grid.extents, most, extents);
            copy_at_most(grid.is_periodic, most, periods);
            copy_at_most(grid.coordinates_of(comm.rank), most, coordinates);
          })
TRYST_MPI(Cart_rank, cart_rank, [](Comm& comm, const int* coordinates, int& rank) {
  const auto& grid = topology_of<Cartesian>(comm);
  rank = grid.rank_at({coordinates, grid.extents.size()});
  require(rank != mpi_proc_null, mpi_err_arg, "a coordinate is outside the grid");
})
TRYST_MPI(Cart_coords, cart_coords, [](Comm& comm, int rank, int most, int* coordinates) {
  checked_index(rank, comm.size(), mpi_err_rank, "rank");
  copy_at_most(topology_of<Cartesian>(comm).coordinates_of(rank), most, coordinates);
})
TRYST_MPI(Cart_shift, cart_shift,
          [](Comm& comm, int axis, int distance, int& source, int& destination) {
            const auto& grid = topology_of<Cartesian>(comm);
            checked_index(axis, grid.extents.size(), mpi_err_arg, "dimension");
            source = grid.shifted(comm.rank, axis, -distance);
            destination = grid.shifted(comm.rank, axis, distance);
          })
TRYST_MPI(Cart_map, cart_map,
          [](Comm& comm, int axes, const int* extents, const int* /*periods*/, int& rank) {
            rank = comm.rank < ranks_in_grid(ints_of(extents, axes)) ? comm.rank : mpi_undefined;
          })

TRYST_MPI(Graph_create, graph_create, create_graph)
TRYST_MPI(Graphdims_get, graphdims_get, [](Comm& comm, int& nodes, int& edges) {
  nodes = static_cast<int>(topology_of<Graph>(comm).index.size());
  edges = static_cast<int>(topology_of<Graph>(comm).edges.size());
})
TRYST_MPI(Graph_get, graph_get,
          [](Comm& comm, int most_nodes, int most_edges, int* index, int* edges) {
            copy_at_most(topology_of<Graph>(comm).index, most_nodes, index);
            copy_at_most(topology_of<Graph>(comm).edges, most_edges, edges);
          })
TRYST_MPI(Graph_neighbors_count, graph_neighbors_count, [](Comm& comm, int rank, int& count) {
  count = static_cast<int>(topology_of<Graph>(comm).neighbours_of(rank).size());
})
TRYST_MPI(Graph_neighbors, graph_neighbors, [](Comm& comm, int rank, int most, int* neighbours) {
  copy_at_most(topology_of<Graph>(comm).neighbours_of(rank), most, neighbours);
})
TRYST_MPI(Graph_map, graph_map,
          [](Comm& comm, int nodes, const int* /*index*/, const int* /*edges*/, int& rank) {
            rank = comm.rank < nodes ? comm.rank : mpi_undefined;
          })

TRYST_MPI(Dist_graph_create_adjacent, dist_graph_create_adjacent, create_adjacent)
TRYST_MPI(Dist_graph_create, dist_graph_create, create_distributed)
TRYST_MPI(Dist_graph_neighbors_count, dist_graph_neighbors_count,
          [](Comm& comm, int& in_degree, int& out_degree, Flag is_weighted) {
            const auto& graph = topology_of<DistributedGraph>(comm);
            in_degree = static_cast<int>(graph.incoming.peers.size());
            out_degree = static_cast<int>(graph.outgoing.peers.size());
            is_weighted.set(graph.is_weighted);
          })
TRYST_MPI(Dist_graph_neighbors, dist_graph_neighbors,
          [](Comm& comm, int most_in, int* sources, Weights in_weights, int most_out,
             int* destinations, Weights out_weights) {
            const auto& graph = topology_of<DistributedGraph>(comm);
            copy_edges(graph.incoming, most_in, sources, in_weights);
            copy_edges(graph.outgoing, most_out, destinations, out_weights);
          })

}  // namespace tryst::mpi
