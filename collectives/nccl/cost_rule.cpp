#include "collectives/nccl/cost_rule.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "collectives/nccl/node_orders.hpp"

namespace tryst::nccl {
namespace {

/// Microseconds, by algorithm and protocol.
using LatencyTable = std::array<std::array<double, 3>, 2>;
constexpr LatencyTable base_latency{{{6.8, 14, 0}, {6.6, 14, 8.4}}};
constexpr LatencyTable nvlink_latency{{{0.6, 1.25, 4}, {0.6, 1.9, 3.4}}};
constexpr LatencyTable pcie_latency{{{1, 1.9, 6}, {1, 2.5, 5.7}}};
constexpr LatencyTable network_latency{{{5, 8.5, 14}, {2.7, 4, 14}}};

/// GB/s, by generation, and for one node, two and more.
using LimitTable = std::array<std::array<double, 3>, 3>;
constexpr LimitTable ll_limit{{{39, 39, 20.4}, {87.7, 22.5, 19}, {87.7, 22.5, 19}}};
constexpr LimitTable ring_ll128_limit{{{20, 20, 20}, {20, 20, 20}, {36.7, 36.7, 36.7}}};
constexpr LimitTable tree_ll128_limit{{{20, 20, 20}, {20, 20, 20}, {36.7, 36.7, 29}}};
constexpr LimitTable tree_limit{{{26.5, 18.5, 10}, {24, 23.6, 17.8}, {38.7, 41.4, 36}}};

/// The tenths of its bandwidth that a tree reaches, by protocol, and for each doubling from 64 B.
constexpr std::array<std::array<int, 23>, 3> tree_tenths{{
    {10, 10, 10, 10, 9, 8, 7, 7, 7, 7, 6, 5, 4, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10},
    {10, 10, 10, 10, 10, 9, 8, 8, 8, 7, 6, 6, 6, 6, 6, 6, 8, 9, 9, 9, 9, 10, 10},
    {9, 9, 9, 9, 9, 9, 9, 8, 7, 6, 6, 5, 5, 5, 5, 6, 7, 8, 7, 7, 8, 9, 9},
}};

int floor_log2(std::int64_t number) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(number | 1))) - 1;
}

/// Unless it is given, the sum of a GPU's links tells.
std::size_t generation_of(const GpuNode& node, Architecture architecture) {
  if (architecture != Architecture::automatic) return static_cast<std::size_t>(architecture) - 1;
  int links = 1;
  for (GpuId other = 2; node.wiring == GpuWiring::pairwise && other < node.count; ++other)
    links += node.links_between(0, other);
  const double total = links * node.link_bandwidth.bytes_per_second();
  if (total <= 175e9) return 0;
  return total <= 325e9 ? 1 : 2;
}

/// The library counts a 25 GB/s NVLink as 20, and a PCIe slot as 12.
double speed_within_node(const GpuNode& node) {
  if (node.wiring == GpuWiring::through_host) return 12;
  return std::min(0.83e-9 * node.link_bandwidth.bytes_per_second() / channels_on_link(node), 60.0);
}

}  // namespace

std::string Method::name() const {
  return fmt::format("{}_{}", algorithm_names[index_of(algorithm)],
                     protocol_names[index_of(protocol)]);
}

CostRule::CostRule(const Channels& channels, const GpuNode& node, const Settings& settings)
    : ranks_(channels.ranks()),
      nodes_(channels.hierarchy().nodes()),
      channels_(channels.count()),
      has_gpu_links_(node.wiring != GpuWiring::through_host),
      generation_(generation_of(node, settings.architecture)),
      ways_(channels.distinct()),
      ring_speed_(speed_within_node(node)),
      tree_speed_(ring_speed_) {
  if (nodes_ == 1) return;
  ring_speed_ = std::min(0.96e-9 * node.nic_rate.bytes_per_second(), 48.0);
  if (ring_speed_ >= 25) {
    ring_speed_ /= 2;
    ways_ *= 2;
  }
  // On two nodes it goes by the way within a node, which is wider for a tree.
  tree_speed_ = ring_speed_ * (nodes_ == 2 ? settings.tree_speedup : 1);
}

int CostRule::ring_steps(CollectiveKind kind) const {
  if (kind == CollectiveKind::allreduce) return 2 * (ranks_ - 1);
  return has_root(kind) ? ranks_ : ranks_ - 1;
}

double CostRule::gigabytes_per_second(CollectiveKind kind, Method method) const {
  const std::size_t extent = std::min(nodes_, 3) - 1;
  const auto of_all_ways = [&](const LimitTable& limit) {
    return ways_ * limit[generation_][extent];
  };
  // Between nodes the limit of LL goes by the maker of the CPU, and Voltas sit beside Intel's.
  const double most_for_ll = ll_limit[generation_][extent];

  if (method.algorithm == Algorithm::tree) {
    double bus = std::min(0.92 * ways_ * tree_speed_, of_all_ways(tree_limit));
    if (method.protocol == Protocol::ll) bus = std::min(bus / 3.8, most_for_ll);
    if (method.protocol == Protocol::ll128)
      bus = std::min(bus * (nodes_ == 1 ? 7.0 / 9 : 120.0 / 128), of_all_ways(tree_ll128_limit));
    return bus / 2;
  }
  double bus = ways_ * ring_speed_;
  const bool reduces = kind == CollectiveKind::allreduce || kind == CollectiveKind::reduce;
  if (method.protocol == Protocol::ll)
    bus = std::min(bus / (nodes_ > 1 || reduces ? 4 : 3), most_for_ll);
  if (method.protocol == Protocol::ll128)
    bus = std::min(bus * (ranks_ < 2 * nodes_ ? 0.7 : 0.92), of_all_ways(ring_ll128_limit));
  return bus * ranks_ / ring_steps(kind);
}

double CostRule::microseconds_of_latency(CollectiveKind kind, Method method) const {
  const auto from = [&](const LatencyTable& table) {
    return table[index_of(method.algorithm)][index_of(method.protocol)];
  };
  const double base = from(base_latency);
  double within = from(has_gpu_links_ ? nvlink_latency : pcie_latency);
  const double between = from(network_latency);
  if (method.algorithm == Algorithm::tree) {
    const int chain = ranks_ / nodes_ - 1;
    return base + 2 * (chain * within + floor_log2(nodes_) * between);
  }
  if (has_root(kind)) {
    // Between nodes, the channels enter at different GPUs, and so differ.
    if (nodes_ == 1) return base + ring_steps(kind) * within;
    return base + (ways_ > 1 ? ring_steps(kind) : 1) * between;
  }
  if (nodes_ == 1) return base + ring_steps(kind) * within;
  const double posting = (generation_ == 0 ? 1 : 2) * (method.protocol == Protocol::simple ? 3 : 1);
  within = std::max(within, posting);
  const int crossings = kind == CollectiveKind::allreduce ? 2 * nodes_ : nodes_ - 1;
  return base + (ring_steps(kind) - crossings) * within + crossings * between;
}

Time CostRule::estimate(CollectiveKind kind, Bytes size, Method method) const {
  double rate = gigabytes_per_second(kind, method);
  double latency = microseconds_of_latency(kind, method);
  const auto& tenths = tree_tenths[index_of(method.protocol)];
  const int doublings = floor_log2(size.count() / 64);
  if (method.algorithm == Algorithm::tree && doublings < std::ssize(tenths))
    rate *= tenths[doublings] / 10.0;
  const bool is_on_plateau = method.algorithm == Algorithm::ring &&
                             method.protocol == Protocol::simple && nodes_ > 1 &&
                             kind == CollectiveKind::allreduce && size / channels_ / ranks_ >= 64_B;
  if (is_on_plateau) latency *= generation_ == 0 ? 1.9 : 1.4;
  return Time::from_seconds(latency * 1e-6) + size / Rate(rate * 1e9);
}

}  // namespace tryst::nccl
