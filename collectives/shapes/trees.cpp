#include "collectives/shapes/trees.hpp"

#include <algorithm>

namespace tryst::coll {

namespace {

void add_child_at(Tree& tree, const Task& task, std::int64_t position) {
  if (position < task.ranks) tree.children.push_back(task.at_position(position));
}

}  // namespace

Tree flat_tree(const Task& task) {
  if (!task.is_root()) return {task.root};
  Tree tree;
  for (Rank rank = 0; rank < task.ranks; ++rank) {
    if (rank != task.root) tree.children.push_back(rank);
  }
  return tree;
}

Tree chain_tree(const Task& task) {
  const Rank others = task.ranks - 1;
  const Rank chains = std::min(task.radix, others);
  const Rank length = others / chains;
  const Rank longer = others % chains;

  Tree tree;
  if (task.is_root()) {
    for (Rank i = 0; i < chains; ++i)
      add_child_at(tree, task, 1 + i * length + std::min(i, longer));
    return tree;
  }
  const auto starts_a_chain = [&](Rank position) {
    const Rank into_shorter = position - 1 - longer * (length + 1);
    return (into_shorter < 0 ? (position - 1) % (length + 1) : into_shorter % length) == 0;
  };
  const Rank position = task.position();
  tree.parent = starts_a_chain(position) ? task.root : task.behind(1);
  if (!starts_a_chain(position + 1)) add_child_at(tree, task, position + 1);
  return tree;
}

Tree kary_tree(const Task& task) {
  const std::int64_t radix = std::min(task.radix, task.ranks);
  const Rank position = task.position();
  std::int64_t level_start = 0;
  std::int64_t width = 1;
  for (; position >= level_start + width; width *= radix) level_start += width;

  Tree tree;
  if (position > 0) {
    const std::int64_t above = width / radix;
    tree.parent = task.at_position(level_start - above + (position - level_start) % above);
  }
  for (std::int64_t i = 1; i <= radix && position + i * width < task.ranks; ++i) {
    add_child_at(tree, task, position + i * width);
  }
  return tree;
}

Tree knomial_tree(const Task& task) {
  const std::int64_t radix = task.radix;
  const Rank position = task.position();
  std::int64_t span = 1;
  while (span < task.ranks && position % (span * radix) == 0) span *= radix;

  Tree tree;
  if (position > 0) tree.parent = task.at_position(position - position % (span * radix));
  for (span /= radix; span > 0; span /= radix) {
    for (std::int64_t i = 1; i < radix && position + i * span < task.ranks; ++i) {
      add_child_at(tree, task, position + i * span);
    }
  }
  return tree;
}

Tree binomial_tree(const Task& task) {
  Task binomial = task;
  binomial.radix = 2;
  return knomial_tree(binomial);
}

Tree rising_binomial_tree(const Task& task) {
  Tree tree = binomial_tree(task);
  std::ranges::reverse(tree.children);
  return tree;
}

Tree near_binomial_tree(const Task& task) {
  const Rank position = task.position();
  std::int64_t distance = 1;
  while (distance <= position) distance *= 2;

  Tree tree;
  if (position > 0) tree.parent = task.behind(distance / 2);
  for (; distance < task.ranks; distance *= 2) add_child_at(tree, task, position + distance);
  return tree;
}

Tree in_order_tree(const Task& task) {
  Tree tree;
  Rank first = 0;
  Rank top = task.ranks - 1;
  const auto upper_half = [&] { return first + (top - first + 1) / 2; };
  while (top != task.rank) {
    tree.parent = top;
    const Rank upper = upper_half();
    if (task.rank >= upper) first = upper;
    top = task.rank >= upper ? top - 1 : upper - 1;
  }
  if (upper_half() < top) tree.children.push_back(top - 1);
  if (first < top) tree.children.push_back(upper_half() - 1);
  return tree;
}

Rank binomial_subtree(const Task& task, Rank position) {
  return position == 0 ? task.ranks : std::min(position & -position, task.ranks - position);
}

}  // namespace tryst::coll
