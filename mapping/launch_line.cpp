#include "mapping/launch_line.hpp"

#include <algorithm>
#include <map>
#include <string_view>
#include <tuple>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "mapping/node_finder.hpp"
#include "sim/formats/core_list.hpp"

namespace tryst {
namespace {

/// Each run of letters with the length and the digits of the number after it, so that n9 < n10.
using NameOrder = std::vector<std::tuple<std::string, std::size_t, std::string>>;

NameOrder order_of_name(std::string_view name) {
  constexpr std::string_view digits = "0123456789";
  NameOrder order;
  while (!name.empty()) {
    const std::size_t start = std::min(name.find_first_of(digits), name.size());
    const std::size_t end = std::min(name.find_first_not_of(digits, start), name.size());
    order.emplace_back(name.substr(0, start), end - start, name.substr(start, end - start));
    name.remove_prefix(end);
  }
  return order;
}

}  // namespace

Allocation in_launch_order(const Allocation& allocation, const Topology& topology) {
  const auto& [nodes, hosts, notes] = allocation;
  std::vector<std::tuple<NameOrder, NodeId, std::size_t>> entries;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    std::string name = hosts.empty() ? "" : hosts[i];
    if (hosts.empty() && has_host_names(topology)) name = topology.node_name(nodes[i]);
    entries.emplace_back(order_of_name(name), nodes[i], i);
  }
  std::ranges::sort(entries);
  Allocation sorted;
  for (const auto& [order, node, index] : entries) {
    sorted.nodes.push_back(node);
    if (!hosts.empty()) sorted.hosts.push_back(hosts[index]);
  }
  return sorted;
}

LaunchShape shape_of(const Placement& placement) {
  std::map<NodeId, std::int64_t> ranks_on;
  std::int64_t most = 0;
  for (const Seat seat : placement) most = std::max(most, ++ranks_on[seat.node]);
  return {std::ssize(placement), std::ssize(ranks_on), most};
}

// Unless all nodes get as many ranks, srun ignores --ntasks-per-node. Its block then spreads the
// ranks evenly, and with Pack it fills every CPU that the job has; only planes have a set size.
std::string srun_line(const LaunchShape& shape, Distribution distribution) {
  std::string name = "cyclic";
  if (distribution == Distribution::block)
    name = shape.is_even() ? "block" : fmt::format("plane={}", shape.ranks_per_node);
  return fmt::format("srun -N {} -n {} --{}={} --distribution={}", shape.nodes, shape.ranks,
                     shape.is_even() ? "ntasks-per-node" : "mincpus", shape.ranks_per_node, name);
}

std::string srun_binding(std::span<const std::int32_t> cores) {
  constexpr std::size_t most_spelt_out = 8;
  if (cores.empty()) return "";
  if (cores.size() > most_spelt_out && are_first_cores(cores))
    return fmt::format(" --cpu-bind=map_cpu:$(seq -s, 0 {})", cores.size() - 1);
  return fmt::format(" --cpu-bind=map_cpu:{}", fmt::join(cores, ","));
}

std::string open_mpi_line(const LaunchShape& shape, Distribution distribution) {
  return fmt::format("mpirun -n {} --map-by {}", shape.ranks,
                     distribution == Distribution::block
                         ? fmt::format("ppr:{}:node", shape.ranks_per_node)
                         : "node");
}

}  // namespace tryst
