#include <algorithm>
#include <vector>

#include "collectives/algorithms/algorithms.hpp"
#include "collectives/call/context.hpp"
#include "collectives/shapes/compose.hpp"
#include "collectives/shapes/fold.hpp"

// Collectives through each node's lowest rank, as vendors' libraries have them. Unlike `smp` they
// fix the algorithms within a node, and so run in the same way on one node and on many.
namespace tryst::coll {

namespace {

using Generator = Schedule (*)(Task);

std::span<const Rank> own_node(const Task& task) {
  const Hierarchy& hierarchy = task.context->hierarchy();
  return hierarchy.ranks_on(hierarchy.node_of(task.rank));
}

Schedule bcast_by_tree(Task task) { return bcast_over<knomial_tree, Sends::in_turn>(task); }

Schedule bcast_in_halves(Task task) {
  task.element = 1_B;
  if (task.elements() < task.ranks) return bcast_by_tree(task);
  return task.ranks == power_of_two_within(task.ranks) ? bcast_scatter_doubling(task)
                                                       : bcast_scatter_ring(task);
}

Schedule bcast_round_ring(Task task) {
  task.element = 1_B;
  return task.elements() < task.ranks ? bcast_by_tree(task) : bcast_scatter_ring(task);
}

Tree rising_knomial_tree(const Task& task) {
  Tree tree = knomial_tree(task);
  std::ranges::reverse(tree.children);
  return tree;
}

Schedule reduce_by_tree(Task task) { return reduce_over<rising_knomial_tree>(task); }

Schedule reduce_in_halves(Task task) {
  return task.elements() < task.ranks ? reduce_by_tree(task) : reduce_reduce_scatter_gather(task);
}

Schedule spread(Task task, Generator bcast, std::span<const Rank> ranks, Rank root) {
  if (ranks.size() > 1) co_yield within({.ranks = ranks}, bcast(among(task, ranks, root)));
}

Schedule bcast_two_level(Task task, Generator bcast) {
  const Hierarchy& hierarchy = task.context->hierarchy();
  const Rank roots_leader = hierarchy.leaders()[hierarchy.node_of(task.root)];
  const Rank leader = own_node(task).front();
  if (task.root != roots_leader) {
    if (task.is_root()) co_yield send(leader, output, task.size);
    if (task.rank == roots_leader) co_yield recv(task.root, output, task.size);
  }
  if (task.rank == leader) co_yield spread(task, bcast, hierarchy.leaders(), roots_leader);
  co_yield spread(task, bcast, own_node(task), leader);
}

Schedule allreduce_two_level(Task task, Generator reduce) {
  const std::span<const Rank> node = own_node(task);
  const std::span<const Rank> leaders = task.context->hierarchy().leaders();
  const Place nodes_sum = node.size() == 1 ? input : leaders.size() == 1 ? output : scratch;
  if (node.size() > 1) {
    co_yield within({input, nodes_sum, scratch + task.size, node},
                    reduce(among(task, node, node.front())));
  }
  if (task.rank == node.front() && leaders.size() > 1) {
    co_yield by_table(CollectiveKind::allreduce, task, 0,
                      {nodes_sum, output, scratch + task.size, leaders});
  }
  co_yield spread(task, bcast_by_tree, node, node.front());
}

/// Each leader's node is one block.
Schedule allgather_among_leaders(Task task, Place own_blocks) {
  const Hierarchy& hierarchy = task.context->hierarchy();
  std::vector<Bytes> starts;
  for (std::int32_t node = 0; node <= hierarchy.nodes(); ++node)
    starts.push_back(task.size * hierarchy.ranks_before(node));
  const Setting setting{own_blocks, output, scratch + starts.back(), hierarchy.leaders()};
  task.starts = starts.data();
  task.size = 0_B;
  co_yield by_table(CollectiveKind::allgatherv, task, 0, setting);
}

Schedule allgather_two_level(Task task, Generator bcast) {
  const std::span<const Rank> node = own_node(task);
  const bool has_one_node = task.context->hierarchy().nodes() == 1;
  const Place own_blocks = node.size() == 1 ? input : has_one_node ? output : scratch;
  const Bytes total = task.size * task.ranks;
  if (node.size() > 1) {
    co_yield within({input, own_blocks, scratch + total, node},
                    gather_binomial(among(task, node, node.front())));
  }
  if (task.rank == node.front() && !has_one_node)
    co_yield allgather_among_leaders(task, own_blocks);
  task.size = total;
  co_yield spread(task, bcast, node, node.front());
}

}  // namespace

Schedule bcast_two_level_tree(Task task) { return bcast_two_level(task, bcast_by_tree); }

Schedule bcast_two_level_halving(Task task) { return bcast_two_level(task, bcast_in_halves); }

Schedule allreduce_two_level_tree(Task task) { return allreduce_two_level(task, reduce_by_tree); }

Schedule allreduce_two_level_halving(Task task) {
  return allreduce_two_level(task, reduce_in_halves);
}

Schedule allgather_two_level_tree(Task task) { return allgather_two_level(task, bcast_by_tree); }

Schedule allgather_two_level_halving(Task task) {
  return allgather_two_level(task, bcast_in_halves);
}

Schedule allgather_two_level_ring(Task task) { return allgather_two_level(task, bcast_round_ring); }

}  // namespace tryst::coll
