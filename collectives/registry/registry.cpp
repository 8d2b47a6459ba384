#include "collectives/registry/registry.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/format.h>

#include "collectives/algorithms/algorithms.hpp"
#include "collectives/registry/needs.hpp"
#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst::coll {

namespace {

/// MPICH's broadcasts cut bytes, where Open MPI's cut elements.
template <Schedule (*Generate)(Task)>
Schedule bytewise(Task task) {
  task.element = 1_B;
  return Generate(task);
}

/// Builds a row of the table below.
struct Row : Algorithm {
  constexpr Row(CollectiveKind of, std::string_view called, Schedule (*generator)(Task))
      : Algorithm{.kind = of, .name = called, .generate = generator} {}

  constexpr Row in_open_mpi(int number) { return open_mpi = number, *this; }
  constexpr Row in_mpich(std::string_view value = {}) {
    return mpich = value.empty() ? name : value, *this;
  }
  constexpr Row k(int standard, int least) { return radix = {standard, least}, *this; }
  constexpr Row fixed_k(int value) { return k(value, 0); }
  constexpr Row segmented(Bytes standard = {}) {
    return takes_segment = true, standard_segment = standard, *this;
  }
  constexpr Row needing(Need condition) { return need = condition, *this; }
};

constexpr auto all_algorithms = [] {
  using enum CollectiveKind;
  using namespace needs;
  // clang-format off
  return std::to_array<Algorithm>({
    Row(barrier, "dissemination", barrier_dissemination).in_mpich("k_dissemination").k(2, 2),
    Row(barrier, "linear", barrier_linear).in_open_mpi(1),
    Row(barrier, "double_ring", barrier_double_ring).in_open_mpi(2),
    Row(barrier, "recursive_doubling", barrier_recursive_doubling).in_open_mpi(3),
    Row(barrier, "bruck", barrier_dissemination).in_open_mpi(4).fixed_k(2),
    Row(barrier, "two_proc", barrier_recursive_doubling).in_open_mpi(5).needing(two_ranks("recursive_doubling")),
    Row(barrier, "tree", barrier_tree).in_open_mpi(6),
    Row(barrier, "han", barrier_han).needing(shared_nodes()),
    Row(barrier, "switch", barrier_switch).needing(reducing_switches()),
    Row(barrier, "smp", barrier_smp).in_mpich().needing(two_levels()),

    Row(bcast, "binomial", bcast_over<binomial_tree, Sends::in_turn>).in_mpich(),
    Row(bcast, "linear", bcast_over<flat_tree>).in_open_mpi(1),
    Row(bcast, "chain", bcast_over<chain_tree>).in_open_mpi(2).k(4, 1).segmented(),
    Row(bcast, "pipeline", bcast_over<chain_tree>).in_open_mpi(3).fixed_k(1).segmented(),
    Row(bcast, "split_binary_tree", bcast_split_binary_tree).in_open_mpi(4).fixed_k(2).segmented().needing(segment_per_half("pipeline")),
    Row(bcast, "binary_tree", bcast_over<kary_tree>).in_open_mpi(5).fixed_k(2).segmented(),
    Row(bcast, "binomial_near_first", bcast_over<near_binomial_tree>).in_open_mpi(6).segmented(),
    Row(bcast, "knomial", bcast_over<knomial_tree>).in_open_mpi(7).k(4, 2).segmented(),
    Row(bcast, "scatter_allgather", bcast_scatter_doubling).in_open_mpi(8).needing(element_per_rank("linear")),
    Row(bcast, "scatter_allgather_ring", bcast_scatter_ring).in_open_mpi(9).needing(element_per_rank("linear")),
    Row(bcast, "scatter_recursive_doubling_allgather", bytewise<bcast_scatter_doubling>).in_mpich(),
    Row(bcast, "scatter_ring_allgather", bytewise<bcast_scatter_ring>).in_mpich(),
    Row(bcast, "han", bcast_han).segmented(64_KiB).needing(even_nodes()),
    Row(bcast, "han_simple", bcast_han_simple).needing(even_nodes()),
    Row(bcast, "smp", bcast_smp).in_mpich().needing(two_levels()),
    Row(bcast, "two_level_tree", bcast_two_level_tree).k(2, 2).needing(placement()),
    Row(bcast, "two_level_halving", bcast_two_level_halving).fixed_k(2).needing(placement()),
    Row(bcast, "hierarchical", bcast_hierarchical).k(2, 1).segmented(64_KiB).needing(placement()),

    Row(reduce, "linear", reduce_linear).in_open_mpi(1),
    Row(reduce, "chain", reduce_over<chain_tree>).in_open_mpi(2).k(4, 1).segmented(),
    Row(reduce, "pipeline", reduce_over<chain_tree>).in_open_mpi(3).fixed_k(1).segmented(),
    Row(reduce, "binary_tree", reduce_over<kary_tree>).in_open_mpi(4).fixed_k(2).segmented(),
    Row(reduce, "binomial", reduce_over<rising_binomial_tree>).in_open_mpi(5).in_mpich().segmented(),
    Row(reduce, "in_order_binary", reduce_in_order_binary).in_open_mpi(6).segmented(),
    Row(reduce, "rabenseifner", reduce_rabenseifner).in_open_mpi(7).needing(element_per_folded_rank("linear")),
    Row(reduce, "reduce_scatter_gather", reduce_reduce_scatter_gather).in_mpich().needing(element_per_folded_rank()),
    Row(reduce, "han", reduce_han).segmented(64_KiB).needing(even_nodes()),
    Row(reduce, "han_simple", reduce_han_simple).needing(even_nodes()),
    Row(reduce, "switch", reduce_switch).needing(reducing_switches()),
    Row(reduce, "smp", reduce_smp).in_mpich().needing(two_levels()),
    Row(reduce, "hierarchical", reduce_hierarchical).k(2, 1).segmented(64_KiB).needing(placement()),

    Row(allreduce, "recursive_doubling", allreduce_recursive_doubling).in_open_mpi(3).in_mpich(),
    Row(allreduce, "recursive_multiplying", allreduce_recursive_multiplying).in_mpich().k(2, 2),
    Row(allreduce, "linear", allreduce_linear).in_open_mpi(1),
    Row(allreduce, "reduce_bcast", allreduce_reduce_bcast).in_open_mpi(2),
    Row(allreduce, "ring", allreduce_ring).in_open_mpi(4).needing(element_per_rank("recursive_doubling")),
    Row(allreduce, "segmented_ring", allreduce_segmented_ring).in_open_mpi(5).segmented().needing(segment_per_rank("ring")),
    Row(allreduce, "rabenseifner", allreduce_rabenseifner).in_open_mpi(6).needing(element_per_folded_rank("linear")),
    Row(allreduce, "reduce_scatter_allgather", allreduce_reduce_scatter_allgather).in_mpich().needing(element_per_folded_rank()),
    Row(allreduce, "han", allreduce_han).segmented(64_KiB).needing(shared_nodes()),
    Row(allreduce, "han_simple", allreduce_han_simple).needing(shared_nodes()),
    Row(allreduce, "switch", allreduce_switch).needing(reducing_switches()),
    Row(allreduce, "smp", allreduce_smp).in_mpich().needing(two_levels()),
    Row(allreduce, "two_level_tree", allreduce_two_level_tree).k(2, 2).needing(placement()),
    Row(allreduce, "two_level_halving", allreduce_two_level_halving).fixed_k(2).needing(placement()),
    Row(allreduce, "hierarchical", allreduce_hierarchical).k(2, 1).segmented(64_KiB).needing(placement()),

    Row(gather, "linear", gather_linear).in_open_mpi(1),
    Row(gather, "binomial", gather_binomial).in_open_mpi(2).in_mpich(),
    Row(gather, "linear_sync", gather_linear_sync).in_open_mpi(3).segmented(),
    Row(gather, "han", gather_han).needing(even_nodes()),

    Row(gatherv, "linear", gather_linear),
    Row(gatherv, "linear_nonblocking", gather_linear_nonblocking).in_mpich("linear"),

    Row(scatter, "linear", scatter_linear).in_open_mpi(1),
    Row(scatter, "binomial", scatter_binomial).in_open_mpi(2).in_mpich(),
    Row(scatter, "linear_nonblocking", scatter_linear_nonblocking).in_open_mpi(3),
    Row(scatter, "han", scatter_han).needing(even_nodes()),

    Row(scatterv, "linear", scatter_linear),
    Row(scatterv, "linear_nonblocking", scatter_linear_nonblocking).in_mpich("linear"),

    Row(allgather, "bruck", allgather_bruck).in_open_mpi(2).in_mpich("brucks"),
    Row(allgather, "recursive_doubling", allgather_recursive_doubling).in_open_mpi(3).in_mpich().needing(power_of_two("bruck")),
    Row(allgather, "ring", allgather_ring).in_open_mpi(4).in_mpich(),
    Row(allgather, "neighbor_exchange", allgather_neighbor_exchange).in_open_mpi(5).needing(even_ranks("ring")),
    Row(allgather, "gather_bcast", allgather_gather_bcast).in_open_mpi(1),
    Row(allgather, "han", allgather_han).needing(even_nodes()),
    Row(allgather, "two_proc", allgather_ring).in_open_mpi(6).needing(two_ranks("ring")),
    Row(allgather, "two_level_tree", allgather_two_level_tree).k(2, 2).needing(nodes_in_order()),
    Row(allgather, "two_level_halving", allgather_two_level_halving).fixed_k(2).needing(nodes_in_order()),
    Row(allgather, "two_level_ring", allgather_two_level_ring).fixed_k(2).needing(nodes_in_order()),
    Row(allgather, "hierarchical", allgather_hierarchical).needing(placement()),

    Row(allgatherv, "bruck", allgather_bruck).in_open_mpi(2).in_mpich("brucks"),
    Row(allgatherv, "recursive_doubling", allgather_recursive_doubling).in_mpich().needing(power_of_two({})),
    Row(allgatherv, "ring", allgather_ring).in_open_mpi(3).in_mpich(),
    Row(allgatherv, "neighbor_exchange", allgather_neighbor_exchange).in_open_mpi(4).needing(even_ranks("ring")),
    Row(allgatherv, "gather_bcast", allgather_gather_bcast).in_open_mpi(1),
    Row(allgatherv, "two_proc", allgather_ring).in_open_mpi(5).needing(two_ranks("ring")),

    Row(alltoall, "linear", alltoall_linear).in_open_mpi(1),
    Row(alltoall, "pairwise", alltoall_pairwise).in_open_mpi(2),
    Row(alltoall, "bruck", alltoall_bruck).in_open_mpi(3).in_mpich("brucks"),
    Row(alltoall, "linear_sync", alltoall_linear_sync).in_open_mpi(4).k(0, 1),
    Row(alltoall, "two_proc", alltoall_pairwise).in_open_mpi(5).needing(two_ranks("pairwise")),
    Row(alltoall, "pairwise_xor", alltoall_pairwise_xor).in_mpich("pairwise").needing(power_of_two("pairwise")),
    Row(alltoall, "scattered", alltoall_scattered).in_mpich().k(32, 1),

    Row(alltoallv, "linear", alltoallv_linear).in_open_mpi(1),
    Row(alltoallv, "pairwise", alltoall_pairwise).in_open_mpi(2),
    Row(alltoallv, "linear_sparse", alltoallv_linear_sparse),
    Row(alltoallv, "pairwise_sparse", alltoallv_pairwise_sparse),
    Row(alltoallv, "scattered", alltoall_scattered).in_mpich().k(32, 1),

    Row(reduce_scatter, "recursive_halving", reduce_scatter_recursive_halving).in_open_mpi(2).in_mpich(),
    Row(reduce_scatter, "ring", reduce_scatter_ring).in_open_mpi(3),
    Row(reduce_scatter, "butterfly", reduce_scatter_butterfly).in_open_mpi(4),
    Row(reduce_scatter, "reduce_scatterv", reduce_scatter_reduce_scatterv).in_open_mpi(1),
    Row(reduce_scatter, "pairwise", reduce_scatter_pairwise).in_mpich(),

    Row(scan, "linear", scan_linear).in_open_mpi(1),
    Row(scan, "recursive_doubling", scan_recursive_doubling).in_open_mpi(2).in_mpich(),
    Row(scan, "smp", scan_smp).in_mpich().needing(two_levels_in_order()),

    Row(exscan, "linear", exscan_linear).in_open_mpi(1),
    Row(exscan, "recursive_doubling", exscan_recursive_doubling).in_open_mpi(2).in_mpich(),

    Row(neighbor_alltoallv, "standard", neighbor_standard),
    Row(neighbor_alltoallv, "locality_aware", neighbor_locality_aware),
    Row(neighbor_alltoallv, "locality_aware_dedup", neighbor_locality_aware_dedup),
  });
  // clang-format on
}();

static_assert(std::ranges::is_sorted(all_algorithms, {}, &Algorithm::kind));

}  // namespace

std::span<const Algorithm> algorithms_of(CollectiveKind kind) {
  return std::ranges::equal_range(all_algorithms, kind, {}, &Algorithm::kind);
}

const Algorithm& find_algorithm(CollectiveKind kind, std::string_view name) {
  for (const Algorithm& algorithm : algorithms_of(kind)) {
    if (equal_ignoring_case(algorithm.name, name) ||
        (algorithm.open_mpi != 0 && to_integer(name) == algorithm.open_mpi))
      return algorithm;
  }
  std::vector<std::string_view> names;
  for (const Algorithm& algorithm : algorithms_of(kind)) names.push_back(algorithm.name);
  throw InputError(
      fmt::format("{} has no algorithm \"{}\"; {}", name_of(kind), name, suggest(name, names)));
}

CollectiveKind find_collective(std::string_view name) {
  const auto* found = std::ranges::find(collective_names, to_lower(name));
  if (found == collective_names.end()) {
    throw InputError(
        fmt::format("there is no collective \"{}\"; {}", name, suggest(name, collective_names)));
  }
  return static_cast<CollectiveKind>(found - collective_names.begin());
}

void check_radix(const Algorithm& algorithm, int radix) {
  if (radix == 0 || radix >= algorithm.radix.least) return;
  throw InputError(fmt::format("k is {}, but {} by {} needs at least {}", radix,
                               name_of(algorithm.kind), algorithm.name,
                               std::max(algorithm.radix.least, 1)));
}

}  // namespace tryst::coll
