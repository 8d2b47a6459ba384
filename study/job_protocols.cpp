#include "study/job_protocols.hpp"

#include <algorithm>
#include <cstdint>
#include <unordered_map>

#include "machine/gpu_layout.hpp"

namespace tryst {
namespace {

bool has_a_free_core_for_each(const Placement& placement, const NodeConfig& node) {
  std::unordered_map<NodeId, std::int64_t> ranks_on;
  return std::ranges::all_of(placement,
                             [&](Seat seat) { return 2 * ++ranks_on[seat.node] <= node.cores; });
}

std::vector<std::int32_t> nics_spread_evenly(const Machine& machine) {
  const std::int64_t domains = std::int64_t{machine.node.sockets} * machine.node.numa_per_socket;
  const std::int64_t nics = machine.topology.nics_per_node;
  std::vector<std::int32_t> places(nics);
  for (std::int64_t nic = 0; nic < nics; ++nic)
    places[nic] = static_cast<std::int32_t>(nic * domains / nics);
  return places;
}

/// Without GPUs, each rank takes the NIC that is nearest to its core.
void give_nics_by_gpu(NicConfig& nic, const GpuNode& gpus, const Placement& placement) {
  nic.policy = NicPolicy::nearest;
  if (gpus.count == 0 || !nic.assignment.empty()) return;
  const std::int32_t last = std::ranges::max(placement, {}, &Seat::slot).slot;
  for (std::int32_t slot = 0; slot <= last; ++slot) {
    const std::int32_t nearest = gpus.nic_of(gpus.gpu_of({.slot = slot}));
    const bool is_in_use = nic.in_use.empty() || std::ranges::count(nic.in_use, nearest) > 0;
    nic.assignment.push_back(is_in_use ? nearest : nic.in_use[nearest % nic.in_use.size()]);
  }
}

}  // namespace

ProtocolConfig protocols_for(const Machine& machine, const Placement& placement) {
  ProtocolConfig config = machine.protocols;
  config.node.numa_per_socket = machine.node.numa_per_socket;
  if (config.nic.numa.empty()) config.nic.numa = nics_spread_evenly(machine);
  config.gpu.node = gpus_of(machine);
  if (config.nic.policy == NicPolicy::gpu) give_nics_by_gpu(config.nic, config.gpu.node, placement);
  ThreadPlacement& where = config.mpi.thread_placement;
  const bool is_pinned =
      where == ThreadPlacement::smt_sibling || where == ThreadPlacement::same_core;
  if (config.mpi.progress != Progress::thread || is_pinned) return config;
  if (has_a_free_core_for_each(placement, machine.node)) {
    where = ThreadPlacement::spare_core;
  } else {
    where = machine.node.threads_per_core > 1 ? ThreadPlacement::smt_sibling
                                              : ThreadPlacement::same_core;
  }
  return config;
}

}  // namespace tryst
