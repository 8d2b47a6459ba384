#pragma once

#include "collectives/shapes/trees.hpp"

// Trees that follow hardware distance, whatever the ranks' numbers: nodes, then sockets, then NUMA
// domains. Data crosses each boundary once. The nodes' leaders form a tree of `radix` children.
namespace tryst::coll {

/// Within a node, the groups of each level read straight from their leader, all at once.
Tree spreading_tree(const Task& task);

/// A deputy heads each node's own reduction, which leaves the leader to the network.
Tree collecting_tree(const Task& task);

/// The part of spreading_tree below each node's lowest rank.
Tree node_tree(const Task& task);

}  // namespace tryst::coll
