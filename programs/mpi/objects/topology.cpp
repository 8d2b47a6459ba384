#include "programs/mpi/objects/topology.hpp"

#include <algorithm>
#include <cmath>

namespace tryst::mpi {
namespace {

/// Extends `factors` in every descending way, and keeps in `best` the one with the least spread.
void search_factors(int product, std::size_t count, std::span<const int> divisors,
                    std::vector<int>& factors, std::vector<int>& best) {
  if (factors.size() == count) {
    const auto spread = [](const std::vector<int>& all) { return all.front() - all.back(); };
    if (product == 1 && (best.empty() || spread(factors) < spread(best))) best = factors;
    return;
  }
  const auto left = static_cast<double>(count - factors.size());
  for (const int divisor : divisors) {
    if (!factors.empty() && divisor > factors.back()) break;
    if (product % divisor != 0 || std::pow(divisor, left) < product - 0.5) continue;
    factors.push_back(divisor);
    search_factors(product / divisor, count, divisors, factors, best);
    factors.pop_back();
  }
}

}  // namespace

std::vector<int> Cartesian::coordinates_of(int rank) const {
  std::vector<int> coordinates(extents.size());
  for (std::size_t axis = extents.size(); axis-- > 0; rank /= extents[axis]) {
    coordinates[axis] = rank % extents[axis];
  }
  return coordinates;
}

int Cartesian::rank_at(std::span<const int> coordinates) const {
  int rank = 0;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    const int wrapped = (coordinates[axis] % extents[axis] + extents[axis]) % extents[axis];
    if (wrapped != coordinates[axis] && is_periodic[axis] == 0) return mpi_proc_null;
    rank = rank * extents[axis] + wrapped;
  }
  return rank;
}

int Cartesian::shifted(int rank, int axis, int distance) const {
  std::vector<int> coordinates = coordinates_of(rank);
  coordinates[axis] += distance;
  return rank_at(coordinates);
}

std::span<const int> Graph::neighbours_of(int rank) const {
  checked_index(rank, index.size(), mpi_err_rank, "rank");
  return {edges.begin() + (rank == 0 ? 0 : index[rank - 1]), edges.begin() + index[rank]};
}

Neighbours neighbours_in(const Topology& topology, int rank) {
  if (const auto* graph = std::get_if<DistributedGraph>(&topology)) {
    return {graph->incoming.peers, graph->outgoing.peers};
  }
  std::vector<int> both;
  if (const auto* graph = std::get_if<Graph>(&topology)) {
    const std::span<const int> neighbours = graph->neighbours_of(rank);
    both.assign(neighbours.begin(), neighbours.end());
  } else {
    const auto* grid = std::get_if<Cartesian>(&topology);
    require(grid != nullptr, mpi_err_topology, "the communicator has no topology");
    for (int axis = 0; axis < std::ssize(grid->extents); ++axis) {
      both.insert(both.end(), {grid->shifted(rank, axis, -1), grid->shifted(rank, axis, 1)});
    }
  }
  return {both, both};
}

std::vector<int> balanced_factors(int product, int count) {
  std::vector<int> divisors;
  for (int divisor = 1; divisor <= product / divisor; ++divisor) {
    if (product % divisor != 0) continue;
    divisors.push_back(divisor);
    if (divisor != product / divisor) divisors.push_back(product / divisor);
  }
  std::ranges::sort(divisors);
  std::vector<int> factors;
  std::vector<int> best;
  if (count > 0) search_factors(product, count, divisors, factors, best);
  return best;
}

}  // namespace tryst::mpi
