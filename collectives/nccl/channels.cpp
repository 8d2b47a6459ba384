#include "collectives/nccl/channels.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include <fmt/format.h>

#include "collectives/nccl/node_orders.hpp"
#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst::nccl {
namespace {

constexpr std::int32_t no_node = -1;

/// A node's neighbours in a binary tree whose nodes are numbered from left to right.
struct BinaryPlace {
  std::int32_t parent = no_node;
  std::int32_t left = no_node;
  std::int32_t right = no_node;
};

/// The lowest set bit of a number is its height, and node 0 stands above all.
BinaryPlace place_in_first_tree(std::int32_t node, std::int32_t nodes) {
  const std::int32_t height =
      node == 0 ? static_cast<std::int32_t>(std::bit_ceil(static_cast<unsigned>(nodes)))
                : node & -node;
  BinaryPlace place;
  if (node > 0) {
    const bool is_left = (node & (2 * height)) == 0 && node + height < nodes;
    place.parent = is_left ? node + height : node - height;
    if (height > 1) place.left = node - height / 2;
  }
  for (std::int32_t step = height / 2; step > 0 && place.right == no_node; step /= 2) {
    if (node + step < nodes) place.right = node + step;
  }
  return place;
}

/// The second tree is the first mirrored or, on an odd number of nodes, shifted by one.
BinaryPlace place_in_tree(bool is_second, std::int32_t node, std::int32_t nodes) {
  if (!is_second) return place_in_first_tree(node, nodes);
  const auto moved = [&](std::int32_t number, std::int32_t shift) {
    if (number == no_node) return no_node;
    return nodes % 2 == 0 ? nodes - 1 - number : (number + shift + nodes) % nodes;
  };
  const BinaryPlace first = place_in_first_tree(moved(node, -1), nodes);
  return {moved(first.parent, 1), moved(first.left, 1), moved(first.right, 1)};
}

std::vector<GpuId> gpus_on(const coll::Hierarchy& hierarchy, std::int32_t node,
                           const GpuNode& layout, const Communicator& comm) {
  const std::span<const Rank> ranks = hierarchy.ranks_on(node);
  std::vector<GpuId> gpus;
  for (const Rank rank : ranks) {
    const GpuId gpu = layout.gpu_of(hierarchy.locality(rank));
    if (const auto taken = std::ranges::find(gpus, gpu); taken != gpus.end()) {
      throw InputError(fmt::format(
          "NCCL needs a GPU for each rank, but ranks {} and {} share one: a node has {}",
          comm.to_world(ranks[taken - gpus.begin()]), comm.to_world(rank),
          counted(layout.count, "GPU")));
    }
    gpus.push_back(gpu);
  }
  return gpus;
}

void append_node(RankOrder& order, std::span<const Rank> ranks, const NodeOrder& within) {
  for (const std::int32_t position : within) {
    order.positions[ranks[position]] = order.size();
    order.ranks.push_back(ranks[position]);
  }
}

}  // namespace

Channels::Channels(const Communicator& comm, std::span<const Locality> localities,
                   const GpuNode& node, const Settings& settings)
    : hierarchy_(comm, localities) {
  std::map<std::vector<GpuId>, NodeOrders> searched;
  std::vector<const NodeOrders*> orders;
  std::size_t ways = most_channels;
  for (std::int32_t number = 0; number < hierarchy_.nodes(); ++number) {
    const auto [entry, is_new] = searched.try_emplace(gpus_on(hierarchy_, number, node, comm));
    if (is_new) {
      entry->second = hierarchy_.nodes() == 1 ? orders_within_node(node, entry->first)
                                              : orders_between_nodes(node, entry->first);
    }
    orders.push_back(&entry->second);
    ways = std::min(ways, entry->second.rings.size());
  }

  rings_.assign(ways, {.positions = std::vector<Rank>(comm.size())});
  chains_ = rings_;
  for (std::size_t way = 0; way < ways; ++way) {
    for (std::int32_t number = 0; number < hierarchy_.nodes(); ++number) {
      append_node(rings_[way], hierarchy_.ranks_on(number), orders[number]->rings[way]);
      append_node(chains_[way], hierarchy_.ranks_on(number), orders[number]->chains[way]);
    }
  }
  // One block of threads cannot fill a fast NIC.
  constexpr Rate fast_nic(26e9);
  const int uses = hierarchy_.nodes() > 1 && node.nic_rate > fast_nic ? 4 : 2;
  count_ = std::max(std::min(uses * distinct(), settings.max_channels), settings.min_channels);
}

TreePlace Channels::tree(int channel, Rank rank) const {
  const RankOrder& chain = chains_[channel % distinct()];
  const bool is_second = channel / distinct() % 2 == 1;
  const auto in_chain = [&](std::int32_t node, Rank place) {
    const auto last = static_cast<Rank>(hierarchy_.ranks_on(node).size()) - 1;
    return chain.ranks[hierarchy_.ranks_before(node) + std::min(place, last)];
  };
  const std::int32_t node = hierarchy_.node_of(rank);
  const Rank place = chain.positions[rank] - hierarchy_.ranks_before(node);
  const BinaryPlace between = place_in_tree(is_second, node, hierarchy_.nodes());

  // A node's first GPU serves its parent and its right child, and the second its left child.
  TreePlace tree;
  if (place > 0) {
    tree.parent = {in_chain(node, place - 1)};
  } else if (between.parent != no_node) {
    const bool is_left = place_in_tree(is_second, between.parent, hierarchy_.nodes()).left == node;
    tree.parent = {in_chain(between.parent, is_left ? 1 : 0)};
  }
  if (const Rank next = in_chain(node, place + 1); next != rank) tree.children.push_back(next);
  if (between.left != no_node && rank == in_chain(node, 1))
    tree.children.push_back(in_chain(between.left, 0));
  if (between.right != no_node && place == 0) tree.children.push_back(in_chain(between.right, 0));
  return tree;
}

}  // namespace tryst::nccl
