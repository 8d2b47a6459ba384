#include "mapping/allocation.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "mapping/node_list.hpp"
#include "sim/error.hpp"
#include "sim/files/files.hpp"
#include "sim/random.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

using Nodes = std::vector<NodeId>;

constexpr auto allocation_policies =
    std::to_array<std::string_view>({"compact", "scattered", "by-group", "round-robin", "all"});

[[noreturn]] void refuse_allocation(const std::string& cause) {
  throw InputError({"--allocation"}, cause);
}

std::vector<Nodes> in_groups(const Nodes& nodes, const Topology& topology) {
  std::map<std::int32_t, Nodes> by_group;
  for (const NodeId node : nodes) by_group[topology.group_of(node)].push_back(node);
  std::vector<Nodes> groups;
  groups.reserve(by_group.size());
  for (auto& [group, members] : by_group) groups.push_back(std::move(members));
  return groups;
}

Nodes random_groups_first(const Nodes& nodes, const Topology& topology, Random& random) {
  std::vector<Nodes> groups = in_groups(nodes, topology);
  random.shuffle(std::span(groups));
  Nodes order;
  for (const Nodes& group : groups) order.insert(order.end(), group.begin(), group.end());
  return order;
}

Nodes groups_in_turn(Nodes nodes, const Topology& topology) {
  std::vector<std::int32_t> turn(topology.node_count());
  std::map<std::int32_t, std::int32_t> turns_taken;
  for (const NodeId node : nodes) turn[node] = turns_taken[topology.group_of(node)]++;
  std::ranges::sort(nodes, {}, [&](NodeId node) { return std::pair(turn[node], node); });
  return nodes;
}

Nodes by_policy(std::string_view policy, Nodes nodes, const AllocationRequest& request,
                const Topology& topology) {
  Random random(request.seed, request.taken.size());
  if (policy == "all") return nodes;
  if (policy == "scattered") random.shuffle(std::span(nodes));
  if (policy == "by-group") nodes = random_groups_first(nodes, topology, random);
  if (policy == "round-robin") nodes = groups_in_turn(std::move(nodes), topology);
  nodes.resize(request.nodes);
  // A scheduler lists a job's nodes in the machine's order.
  std::ranges::sort(nodes);
  return nodes;
}

/// "4x4x2" gives its extents; anything else, nothing.
std::vector<std::int64_t> box_extents(std::string_view text) {
  std::vector<std::int64_t> extents;
  for (const std::string_view word : split_words(text, "x")) {
    if (!to_integer(word)) return {};
    extents.push_back(*to_integer(word));
  }
  return extents.size() > 1 ? extents : std::vector<std::int64_t>();
}

/// The first box of free nodes among those that tile the machine.
Nodes first_free_box(const std::vector<std::int64_t>& extents, const Nodes& free,
                     const Topology& topology) {
  const auto fits = [](std::int64_t extent, std::int64_t most) {
    return 0 < extent && extent <= most;
  };
  if (!std::ranges::equal(extents, topology.shape(), fits)) {
    refuse_allocation(fmt::format("a {} box does not fit a machine of shape {}",
                                  fmt::join(extents, "x"), fmt::join(topology.shape(), "x")));
  }
  std::int64_t size = 1;
  for (const std::int64_t extent : extents) size *= extent;
  std::map<std::vector<std::int32_t>, Nodes> tiles;
  for (const NodeId node : free) {
    std::vector<std::int32_t> tile = topology.coordinates(node);
    for (std::size_t d = 0; d < tile.size(); ++d) tile[d] /= static_cast<std::int32_t>(extents[d]);
    Nodes& members = tiles[tile];
    members.push_back(node);
    if (std::ssize(members) == size) return members;
  }
  refuse_allocation(fmt::format("no {} box of nodes is free", fmt::join(extents, "x")));
}

Allocation by_list(const AllocationRequest& request, const Topology& topology) {
  const std::string& list = request.description;
  std::error_code ignored;
  if (std::filesystem::exists(list, ignored))
    return parse_node_list(read_text(list), list, request.ranks_per_node, topology);
  if (list.find_first_of("0123456789") == std::string::npos && !has_host_names(topology)) {
    refuse_allocation(fmt::format("\"{}\" is no policy, node list or file; {}", list,
                                  suggest(list, allocation_policies)));
  }
  return parse_node_list(list, "--allocation", request.ranks_per_node, topology);
}

}  // namespace

Allocation allocate(const AllocationRequest& request, const Topology& topology) {
  std::vector<bool> taken(topology.node_count());
  for (const NodeId node : request.taken) taken[node] = true;
  Nodes free;
  for (NodeId node = 0; node < topology.node_count(); ++node) {
    if (!taken[node]) free.push_back(node);
  }
  if (std::ssize(free) < request.nodes) {
    throw InputError(fmt::format("the job needs {}, but the machine has {}{}",
                                 counted(request.nodes, "node"), with_commas(std::ssize(free)),
                                 request.taken.empty() ? "" : " free"));
  }

  const std::string name = to_lower(request.description);
  if (std::ranges::count(allocation_policies, name) > 0) {
    return {by_policy(name, std::move(free), request, topology)};
  }
  const std::vector<std::int64_t> extents = box_extents(name);
  Allocation allocation = extents.empty() ? by_list(request, topology)
                                          : Allocation{first_free_box(extents, free, topology)};
  for (const NodeId node : allocation.nodes) {
    if (taken[node]) refuse_allocation(topology.node_name(node) + " belongs to another job");
  }
  if (std::ssize(allocation.nodes) < request.nodes) {
    refuse_allocation(fmt::format("it has {}, but the job needs {}",
                                  counted(std::ssize(allocation.nodes), "node"), request.nodes));
  }
  return allocation;
}

std::vector<std::int64_t> shape_of(std::span<const NodeId> nodes, const Topology& topology) {
  std::vector<std::set<std::int32_t>> used(topology.shape().size());
  for (const NodeId node : nodes) {
    const std::vector<std::int32_t> coordinates = topology.coordinates(node);
    for (std::size_t d = 0; d < used.size(); ++d) used[d].insert(coordinates[d]);
  }
  std::vector<std::int64_t> extents;
  std::int64_t size = 1;
  for (const auto& values : used) size *= extents.emplace_back(std::ssize(values));
  if (size == std::ssize(nodes) && std::ranges::is_sorted(nodes)) return extents;
  return {std::ssize(nodes)};
}

}  // namespace tryst
