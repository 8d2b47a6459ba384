#include "collectives/nccl/node_orders.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>

#include "collectives/nccl/config.hpp"

namespace tryst::nccl {
namespace {

constexpr int most_searched_channels = most_channels / 2;

/// Finds paths through all GPUs one after another, each over the links with the most room left.
class PathSearch {
 public:
  PathSearch(const GpuNode& node, std::span<const GpuId> gpus, int room_on_link)
      : size_(static_cast<std::int32_t>(gpus.size())) {
    for (const GpuId from : gpus) {
      for (const GpuId to : gpus) room_.push_back(node.links_between(from, to) * room_on_link);
    }
  }

  /// It goes on from `path`, and has a link from its last GPU to `end`, which is left out.
  std::optional<NodeOrder> find(NodeOrder path, std::optional<std::int32_t> end) {
    constexpr int most_tries = 20'000;
    tries_left_ = most_tries;
    if (!extend(path, end)) return std::nullopt;
    for (std::size_t i = 1; i < path.size(); ++i) --room(path[i - 1], path[i]);
    if (end) --room(path.back(), *end);
    return path;
  }

  /// Where the links do not join the GPUs up, the data passes through others on its way.
  NodeOrder find_or_take_any(NodeOrder path, std::optional<std::int32_t> end) {
    if (std::optional<NodeOrder> found = find(path, end)) return *found;
    for (const std::int32_t gpu : unvisited(path, end)) path.push_back(gpu);
    return path;
  }

 private:
  int& room(std::int32_t from, std::int32_t to) { return room_[from * size_ + to]; }

  NodeOrder unvisited(const NodeOrder& path, std::optional<std::int32_t> end) const {
    NodeOrder left;
    for (std::int32_t gpu = 0; gpu < size_; ++gpu) {
      if (gpu != end && std::ranges::count(path, gpu) == 0) left.push_back(gpu);
    }
    return left;
  }

  bool extend(NodeOrder& path, std::optional<std::int32_t> end) {
    const std::int32_t here = path.back();
    NodeOrder choices = unvisited(path, end);
    if (choices.empty()) return !end || room(here, *end) > 0;
    std::ranges::stable_sort(choices, std::greater(),
                             [&](std::int32_t next) { return room(here, next); });
    for (const std::int32_t next : choices) {
      if (room(here, next) <= 0 || --tries_left_ < 0) return false;
      path.push_back(next);
      if (extend(path, end)) return true;
      path.pop_back();
    }
    return false;
  }

  std::int32_t size_;
  std::vector<int> room_;
  int tries_left_ = 0;
};

NodeOrder order_as_listed(std::size_t gpus) {
  NodeOrder order(gpus);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

std::vector<NodeOrder> closed_rings(const GpuNode& node, std::span<const GpuId> gpus) {
  if (node.wiring != GpuWiring::pairwise) {
    const int count = node.wiring == GpuWiring::switched ? channels_on_link(node) : 1;
    return {static_cast<std::size_t>(count), order_as_listed(gpus.size())};
  }
  PathSearch search(node, gpus, channels_on_link(node));
  std::vector<NodeOrder> rings;
  while (rings.size() < most_searched_channels) {
    std::optional<NodeOrder> ring = search.find({0}, 0);
    if (!ring) break;
    rings.push_back(std::move(*ring));
  }
  if (rings.empty()) rings.push_back(order_as_listed(gpus.size()));
  return rings;
}

}  // namespace

int channels_on_link(const GpuNode& node) {
  constexpr double nvlink = 24e9;
  constexpr double most = 12;
  return static_cast<int>(
      std::clamp(std::round(node.link_bandwidth.bytes_per_second() / nvlink), 1.0, most));
}

NodeOrders orders_within_node(const GpuNode& node, std::span<const GpuId> gpus) {
  const std::vector<NodeOrder> rings = closed_rings(node, gpus);
  return {rings, rings};
}

NodeOrders orders_between_nodes(const GpuNode& node, std::span<const GpuId> gpus) {
  std::map<std::int32_t, NodeOrder> beside_nic;
  for (const std::int32_t position : order_as_listed(gpus.size()))
    beside_nic[node.nic_of(gpus[position])].push_back(position);
  if (gpus.size() == 1) return {{{0}}, {{0}}};

  PathSearch rings(node, gpus, most_searched_channels);
  PathSearch chains = rings;
  NodeOrders orders;
  std::int32_t previous = beside_nic.rbegin()->second.back();
  for (const auto& [nic, beside] : beside_nic) {
    if (orders.rings.size() == most_searched_channels) break;
    // A GPU that has its NIC to itself lets the ring in, and a neighbour lets it out.
    const std::int32_t first = beside.front();
    const std::int32_t last = beside.size() > 1 ? beside.back() : previous;
    orders.rings.push_back(rings.find_or_take_any({first}, last));
    orders.rings.back().push_back(last);
    orders.chains.push_back(chains.find_or_take_any({first, last}, std::nullopt));
    previous = beside.back();
  }
  return orders;
}

}  // namespace tryst::nccl
