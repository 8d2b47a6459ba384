#pragma once

#include "collectives/call/task.hpp"
#include "collectives/shapes/relay.hpp"

// The schedule generators. The registry gives each its name and its fall-back. Those for gather,
// scatter, allgather and alltoall also serve the v forms.
namespace tryst::coll {

Schedule barrier_dissemination(Task task);
Schedule barrier_double_ring(Task task);
Schedule barrier_linear(Task task);
Schedule barrier_recursive_doubling(Task task);
Schedule barrier_smp(Task task);
Schedule barrier_tree(Task task);

template <TreeShape Shape, Sends How = Sends::together>
Schedule bcast_over(Task task) {
  return relay_down(task, Shape, {0_B, task.size}, How);
}
Schedule bcast_hierarchical(Task task);
Schedule bcast_scatter_doubling(Task task);
Schedule bcast_scatter_ring(Task task);
Schedule bcast_smp(Task task);
Schedule bcast_split_binary_tree(Task task);
Schedule bcast_two_level_halving(Task task);
Schedule bcast_two_level_tree(Task task);

template <TreeShape Shape>
Schedule reduce_over(Task task) {
  return reduce_up(task, Shape);
}
Schedule reduce_hierarchical(Task task);
Schedule reduce_in_order_binary(Task task);
Schedule reduce_linear(Task task);
Schedule reduce_rabenseifner(Task task);
Schedule reduce_reduce_scatter_gather(Task task);
Schedule reduce_smp(Task task);

Schedule allreduce_hierarchical(Task task);
Schedule allreduce_linear(Task task);
Schedule allreduce_rabenseifner(Task task);
Schedule allreduce_recursive_doubling(Task task);
Schedule allreduce_recursive_multiplying(Task task);
Schedule allreduce_reduce_bcast(Task task);
Schedule allreduce_reduce_scatter_allgather(Task task);
Schedule allreduce_ring(Task task);
Schedule allreduce_segmented_ring(Task task);
Schedule allreduce_smp(Task task);
Schedule allreduce_two_level_halving(Task task);
Schedule allreduce_two_level_tree(Task task);

Schedule gather_binomial(Task task);
Schedule gather_linear(Task task);
Schedule gather_linear_nonblocking(Task task);
Schedule gather_linear_sync(Task task);

Schedule scatter_binomial(Task task);
Schedule scatter_linear(Task task);
Schedule scatter_linear_nonblocking(Task task);

Schedule allgather_bruck(Task task);
Schedule allgather_gather_bcast(Task task);
Schedule allgather_hierarchical(Task task);
Schedule allgather_neighbor_exchange(Task task);
Schedule allgather_recursive_doubling(Task task);
Schedule allgather_ring(Task task);
Schedule allgather_two_level_halving(Task task);
Schedule allgather_two_level_ring(Task task);
Schedule allgather_two_level_tree(Task task);

Schedule alltoall_bruck(Task task);
Schedule alltoall_linear(Task task);
Schedule alltoall_linear_sync(Task task);
Schedule alltoall_pairwise(Task task);
Schedule alltoall_pairwise_xor(Task task);
Schedule alltoall_scattered(Task task);
Schedule alltoallv_linear(Task task);
Schedule alltoallv_linear_sparse(Task task);
Schedule alltoallv_pairwise_sparse(Task task);

Schedule reduce_scatter_butterfly(Task task);
Schedule reduce_scatter_pairwise(Task task);
Schedule reduce_scatter_recursive_halving(Task task);
Schedule reduce_scatter_reduce_scatterv(Task task);
Schedule reduce_scatter_ring(Task task);

Schedule scan_linear(Task task);
Schedule scan_recursive_doubling(Task task);
Schedule scan_smp(Task task);
Schedule exscan_linear(Task task);
Schedule exscan_recursive_doubling(Task task);

Schedule barrier_han(Task task);
Schedule bcast_han(Task task);
Schedule bcast_han_simple(Task task);
Schedule reduce_han(Task task);
Schedule reduce_han_simple(Task task);
Schedule allreduce_han(Task task);
Schedule allreduce_han_simple(Task task);
Schedule gather_han(Task task);
Schedule scatter_han(Task task);
Schedule allgather_han(Task task);

Schedule barrier_switch(Task task);
Schedule reduce_switch(Task task);
Schedule allreduce_switch(Task task);

Schedule neighbor_locality_aware(Task task);
Schedule neighbor_locality_aware_dedup(Task task);
Schedule neighbor_standard(Task task);

}  // namespace tryst::coll
