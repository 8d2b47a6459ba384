#include "validate/fitting/costs/gpu_costs.hpp"

#include <algorithm>

#include "machine/settings.hpp"

namespace tryst {
namespace {

/// What the rows exercise.
struct GpuReach {
  explicit GpuReach(std::span<const Row> rows)
      : is_nccl(rows.front().measured->path() == DataPath::nccl) {
    for (const Row& row : rows) {
      const auto& parameters = row.measured->item.parameters;
      const std::string call =
          parameters.contains("collective") ? parameters.at("collective") : row.pattern();
      within_node = within_node || row.measured->ranks_per_node > 1;
      between_nodes = between_nodes || !row.measured->is_within_node();
      reductions = reductions || call.find("reduce") != std::string::npos;
      sends = sends ||
              (call.find("reduce") == std::string::npos && call != "bcast" && call != "allgather");
    }
  }

  bool is_nccl = false;
  bool within_node = false;
  bool between_nodes = false;
  bool reductions = false;
  /// Calls that NCCL has no kernel for.
  bool sends = false;
};

class GpuCostList {
 public:
  GpuCostList(const Machine& machine, std::vector<JobCost>& costs)
      : machine_(machine), costs_(costs) {}

  /// These hold for the costs that follow.
  Way way = Way::within_node;
  bool shows_in_pairs = true;

  void time(bool applies, std::string_view key, Time usual) {
    add(applies, {key, false, usual.seconds()}, false);
  }
  void rate(bool applies, std::string_view key, double gigabytes_per_second) {
    add(applies, {key, true, 1e-9 / gigabytes_per_second}, false);
  }
  /// A rate that has no effect until it is the least on the way.
  void limit(bool applies, std::string_view key, double gigabytes_per_second) {
    add(applies, {key, true, 1e-9 / gigabytes_per_second}, true);
  }

 private:
  void add(bool applies, const Unknown& unknown, bool is_shared) {
    if (applies && !is_forced(machine_, unknown.key))
      costs_.push_back(
          {unknown, prior_of(machine_, unknown, is_shared), way, shows_in_pairs, is_shared});
  }

  const Machine& machine_;
  std::vector<JobCost>& costs_;
};

double most_of(Rate rate, double otherwise) {
  return rate.is_unlimited() ? otherwise : 0.85e-9 * rate.bytes_per_second();
}

void add_gpu_mpi_costs(GpuCostList& list, const GpuReach& has, const Machine& machine) {
  list.time(true, "gpu_mpi.access_cost", 500_ns);
  list.rate(true, "gpu_mpi.write_bandwidth", 8);
  list.rate(has.within_node, "gpu_mpi.read_bandwidth", 0.7);
  list.time(true, "gpu_mpi.completion_latency", 5_us);
  list.limit(has.within_node, "gpu_mpi.copy_engine_bandwidth",
             most_of(machine.protocols.gpu.node.link_bandwidth, 50));
  list.shows_in_pairs = false;
  list.time(has.reductions, "gpu_mpi.staging_cost", 7_us);
  list.rate(has.reductions, "gpu_mpi.staging_bandwidth", 6);
  list.rate(true, "gpu.memory_bandwidth", 1000);
  list.way = Way::between_nodes;
  list.shows_in_pairs = true;
  list.rate(has.between_nodes, "gpu_mpi.eager_bandwidth", 3);
  list.time(has.between_nodes, "gpu_mpi.rdma_latency", 3_us);
  list.limit(has.between_nodes, "gpu_mpi.rdma_bandwidth",
             most_of(machine.network.injection_bandwidth, 12));
}

void add_nccl_costs(GpuCostList& list, const GpuReach& has, const Machine& machine) {
  list.shows_in_pairs = false;
  list.time(true, "nccl.kernel_overhead", 4_us);
  list.time(true, "nccl.ll_latency", 600_ns);
  list.limit(true, "nccl.ll_bandwidth", 3);
  list.time(true, "nccl.ll128_latency", 1300_ns);
  list.limit(true, "nccl.ll128_bandwidth", 10);
  list.time(true, "nccl.simple_latency", 3_us);
  // Without it, the rate within a node would be put down to the channels, of which a job on
  // several nodes has fewer.
  list.limit(has.within_node && !is_guess(machine, "gpu.link_bandwidth"), "nccl.link_bandwidth",
             most_of(machine.protocols.gpu.node.link_bandwidth, 50));
  list.shows_in_pairs = true;
  list.limit(true, "nccl.simple_bandwidth", 15);
  list.time(has.sends, "nccl.group_overhead", 4_us);
  list.way = Way::between_nodes;
  list.time(has.between_nodes, "nccl.proxy_latency", 3_us);
  list.limit(has.between_nodes, "nccl.rdma_bandwidth",
             most_of(machine.network.injection_bandwidth, 12));
  list.shows_in_pairs = false;
  list.time(has.between_nodes, "nccl.proxy_cost", 400_ns);
  list.time(has.between_nodes, "nccl.flush_latency", 4_us);
}

/// Rows on GPUs tell little of the host, so they change only its guesses. NCCL needs none of MPI's.
bool is_left_to_gpus(const Machine& machine, std::string_view key, const GpuReach& has) {
  return is_guess(machine, key) &&
         (!has.is_nccl || key.starts_with("network.") || key == "nic.per_node");
}

}  // namespace

bool is_guess(const Machine& machine, std::string_view key) {
  return !is_given(machine, key) || machine.provenance_of(key).origin == Origin::assumed;
}

std::vector<JobCost> gpu_costs(const Machine& machine, std::span<const Row> rows) {
  const GpuReach has(rows);
  std::vector<JobCost> costs = job_costs(machine, rows);
  std::erase_if(costs,
                [&](const JobCost& of) { return !is_left_to_gpus(machine, of.unknown.key, has); });
  GpuCostList list(machine, costs);
  // A stated rate stays, since NCCL chooses its channels by it.
  list.limit(has.within_node && is_guess(machine, "gpu.link_bandwidth") &&
                 machine.protocols.gpu.node.wiring != GpuWiring::through_host,
             "gpu.link_bandwidth", 50);
  list.limit(true, "gpu.host_bandwidth", 24);
  (has.is_nccl ? add_nccl_costs : add_gpu_mpi_costs)(list, has, machine);
  return costs;
}

std::vector<JobChoice> gpu_choices(const Machine& machine, std::span<const Row> rows) {
  const GpuReach has(rows);
  std::vector<JobChoice> choices = job_choices(machine, rows);
  std::erase_if(choices,
                [&](const JobChoice& of) { return !is_left_to_gpus(machine, of.key, has); });
  const auto add = [&](bool applies, JobChoice choice) {
    if (!applies || is_forced(machine, choice.key)) return;
    if (is_given(machine, choice.key)) choice.value = present_value(machine, choice.key);
    choices.push_back(std::move(choice));
  };
  const auto one_of = [](std::string_view key, std::vector<std::string> values) {
    const std::string usual = values.front();
    return JobChoice{key, std::move(values), usual, Way::within_node, false, 0, true, true};
  };
  using enum Way;
  if (has.is_nccl) {
    // Versions and ports of the library differ in these.
    add(true, one_of("nccl.ll128", {"true", "false"}));
    add(has.between_nodes && has.reductions, one_of("nccl.tree_speedup", {"2", "1"}));
    add(has.between_nodes, one_of("nccl.min_channels", {"1", "8", "16"}));
    return choices;
  }
  add(has.within_node,
      {"gpu_mpi.ipc_threshold", doublings(256_B, 512_KiB), "1KiB", within_node, true, 12, true});
  add(has.between_nodes,
      {"gpu_mpi.eager_limit", doublings(128_B, 256_KiB), "8KiB", between_nodes, true, 4});
  add(has.reductions, one_of("gpu_mpi.kernel_threshold", {"128KiB", "unlimited", "0B", "4KiB"}));
  return choices;
}

}  // namespace tryst
