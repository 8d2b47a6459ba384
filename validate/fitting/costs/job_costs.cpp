#include "validate/fitting/costs/job_costs.hpp"

#include <algorithm>

#include "machine/machine_file.hpp"
#include "machine/settings.hpp"

namespace tryst {
namespace {

/// What the machine has and the rows exercise.
struct Reach {
  Reach(const Machine& machine, std::span<const Row> rows) {
    for (const Row& row : rows) {
      most_on_a_node = std::max(most_on_a_node, row.measured->ranks_per_node);
      within_node = within_node || row.measured->ranks_per_node > 1;
      between_nodes = between_nodes || !row.measured->is_within_node();
      crowded_nics =
          crowded_nics || (!row.measured->is_within_node() && row.measured->ranks_per_node > 1);
      collectives = collectives || row.call;
      remote_collectives = remote_collectives || (row.call && !row.measured->is_within_node());
      local_streams = local_streams ||
                      (!row.call && row.pattern() != "pingpong" && row.measured->is_within_node());
      queues = queues || row.measured->item.parameters.contains("depth");
      reductions = reductions || row.pattern().find("reduce") != std::string::npos;
    }
    const NodeConfig& node = machine.node;
    const std::int64_t cores = node.cores == unlimited_count ? most_on_a_node : node.cores;
    cores_per_numa = std::max<std::int64_t>(cores / node.sockets / node.numa_per_socket, 1);
    caches = within_node && node.cores_per_cache < cores_per_numa;
    domains = within_node && node.numa_per_socket > 1;
    sockets = within_node && node.sockets > 1;
  }

  bool within_node = false;
  bool between_nodes = false;
  bool crowded_nics = false;
  bool collectives = false;
  bool remote_collectives = false;
  bool local_streams = false;
  bool queues = false;
  bool reductions = false;
  bool caches = false;
  bool domains = false;
  bool sockets = false;
  std::int32_t most_on_a_node = 1;
  std::int64_t cores_per_numa = 1;
};

}  // namespace

std::string present_value(Machine machine, std::string_view key) {
  return parameters_of(machine).at(key).get().text();
}

bool is_given(const Machine& machine, std::string_view key) {
  const Origin origin = machine.provenance_of(key).origin;
  return origin != Origin::by_default &&
         (origin != Origin::published || machine.name != default_preset);
}

Prior prior_of(const Machine& machine, const Unknown& unknown, bool is_shared) {
  // Libraries that hash their queues pass over entries a hundred times as fast as others. A shared
  // limit needs more evidence than other costs, since it decides the time of every fuller node.
  const Prior loose{unknown.guess, unknown.key == "mpi.match_cost" ? 4 : 1.5,
                    is_shared ? 8.0 : 3.0};
  if (!is_given(machine, unknown.key)) return loose;
  const std::string text = present_value(machine, unknown.key);
  const double value =
      unknown.is_rate ? 1 / parse_rate(text).bytes_per_second() : parse_time(text).seconds();
  if (!(value > 0)) return loose;
  if (machine.provenance_of(unknown.key).origin == Origin::assumed)
    return {value, loose.width, loose.weight};
  return {value, 0.3, 4};
}

std::vector<std::string> doublings(Bytes least, Bytes most) {
  std::vector<std::string> sizes;
  for (Bytes size = least; size <= most; size = size * 2) sizes.push_back(to_exact_string(size));
  return sizes;
}

bool is_forced(const Machine& machine, std::string_view key) {
  const Origin origin = machine.provenance_of(key).origin;
  return origin == Origin::set || origin == Origin::env;
}

std::vector<JobCost> job_costs(const Machine& machine, std::span<const Row> rows) {
  const Reach has(machine, rows);
  std::vector<JobCost> costs;
  Way way = Way::within_node;
  bool shows_in_pairs = true;
  bool is_shared = false;
  bool is_optional = false;
  const auto add = [&](bool applies, const Unknown& unknown) {
    if (!applies || is_forced(machine, unknown.key)) return;
    costs.push_back({unknown, prior_of(machine, unknown, is_shared), way, shows_in_pairs, is_shared,
                     is_optional && !is_given(machine, unknown.key)});
  };
  const auto time = [&](bool applies, std::string_view key, Time usual) {
    add(applies, {key, false, usual.seconds()});
  };
  const auto rate = [&](bool applies, std::string_view key, double gigabytes_per_second) {
    add(applies, {key, true, 1e-9 / gigabytes_per_second});
  };

  time(has.within_node, "shared_memory.latency", 150_ns);
  time(has.within_node, "shared_memory.send_overhead", 60_ns);
  time(has.within_node, "shared_memory.recv_overhead", 60_ns);
  rate(has.within_node, "shared_memory.copy_bandwidth", 18);
  time(has.within_node, "shared_memory.single_copy_setup", 500_ns);
  rate(has.within_node, "shared_memory.single_copy_bandwidth", 12);
  time(has.caches, "node.cache_link_latency", 100_ns);
  time(has.domains, "node.numa_link_latency", 100_ns);
  time(has.sockets, "node.socket_link_latency", 150_ns);
  is_optional = true;
  time(has.within_node, "shared_memory.fetch_cost", 40_ns);
  time(has.local_streams, "shared_memory.send_tail", 30_ns);
  rate(has.within_node, "node.fetch_bandwidth", 40);

  is_shared = true;
  rate(has.caches || has.domains || has.sockets, "node.coherence_bandwidth", 20);
  shows_in_pairs = false;
  rate(has.within_node, "shared_memory.pinning_bandwidth", 20.0 * std::max(has.most_on_a_node, 4));
  is_shared = false;
  time(has.collectives, "mpi.collective_setup", 100_ns);

  is_optional = false;
  is_shared = true;
  const double memory = std::max(1.2 * static_cast<double>(has.cores_per_numa), 19.0);
  rate(has.within_node, "node.memory_bandwidth", memory);
  shows_in_pairs = true;
  rate(has.caches, "node.cache_link_bandwidth", 20);
  rate(has.domains, "node.numa_link_bandwidth", 1.5 * memory);
  rate(has.sockets, "node.socket_link_bandwidth",
       std::max(memory * machine.node.numa_per_socket, 40.0));

  is_shared = false;
  shows_in_pairs = has.queues;
  time(true, "mpi.match_cost", 10_ns);
  shows_in_pairs = false;
  rate(true, "mpi.copy_bandwidth", 10);
  time(has.collectives, "mpi.copy_setup", 30_ns);
  rate(has.reductions, "mpi.reduce_bandwidth", 5);
  time(has.reductions, "mpi.reduce_setup", 50_ns);

  way = Way::between_nodes;
  is_shared = true;
  time(has.between_nodes, "nic.gap", 15_ns);
  is_shared = false;
  is_optional = true;
  time(has.remote_collectives, "mpi.collective_latency", 100_ns);
  is_optional = false;
  shows_in_pairs = true;
  time(has.between_nodes, "network.latency", 1_us);
  rate(has.between_nodes, "network.injection_bandwidth", 12.5);
  time(has.between_nodes, "mpi.send_overhead", 200_ns);
  time(has.between_nodes, "mpi.recv_overhead", 200_ns);
  time(has.between_nodes, "nic.fetch_latency", 400_ns);
  rate(has.between_nodes, "mpi.eager_copy_bandwidth", 10);
  return costs;
}

std::vector<JobChoice> job_choices(const Machine& machine, std::span<const Row> rows) {
  const Reach has(machine, rows);
  std::vector<JobChoice> choices;
  const auto add = [&](bool applies, JobChoice choice) {
    if (!applies || is_forced(machine, choice.key)) return;
    if (is_given(machine, choice.key)) choice.value = present_value(machine, choice.key);
    choices.push_back(std::move(choice));
  };
  const auto is_described = [&](std::string_view key) {
    return machine.provenance_of(key).origin == Origin::file;
  };
  using enum Way;
  add(has.within_node,
      {"shared_memory.eager_limit", doublings(1_KiB, 256_KiB), "8KiB", within_node, true});
  add(has.within_node,
      {"shared_memory.inline_limit", {"24B", "48B", "96B", "192B"}, "48B", within_node, true, 1});
  const std::int64_t sharers = std::min(machine.node.cores_per_cache, has.cores_per_numa);
  // With none, every copy goes through memory, as where buffers change between messages.
  std::vector<std::string> caches = doublings(1_MiB * sharers, 8_MiB * sharers);
  caches.insert(caches.begin(), "0B");
  add(has.within_node && !is_described("node.shared_cache_size"),
      {"node.shared_cache_size", caches, to_exact_string(2_MiB * sharers), within_node});

  add(has.between_nodes,
      {"mpi.eager_limit", doublings(1_KiB, 256_KiB), "16KiB", between_nodes, true});
  // Tables double their sizes, so any limit from 128 to 255 B fits them alike.
  add(has.between_nodes,
      {"nic.inline_limit", {"48B", "96B", "192B", "384B"}, "192B", between_nodes, true, 0});
  add(has.between_nodes && machine.topology.nics_per_node > 1 &&
          machine.protocols.mpi.long_protocol == LongProtocol::get,
      {"nic.stripe_threshold",
       {"16KiB", "64KiB", "256KiB", "unlimited"},
       "unlimited",
       between_nodes,
       true,
       0});
  // No job shows more NICs than it has ranks on a node.
  std::vector<std::string> counts;
  for (const int count : {1, 2, 3, 4, 6, 8}) {
    if (count <= has.most_on_a_node) counts.push_back(std::to_string(count));
  }
  add(has.crowded_nics && !is_described("nic.per_node") && machine.protocols.nic.numa.empty() &&
          machine.topology.kind != TopologyKind::graph,
      {"nic.per_node", counts, "1", between_nodes, false, 3, true});
  return choices;
}

}  // namespace tryst
