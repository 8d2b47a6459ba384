#include "machine/gpu_layout.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "sim/text.hpp"

namespace tryst {
namespace {

void check_one_each(const Machine& machine, std::string_view key, std::size_t entries) {
  const std::int32_t gpus = machine.protocols.gpu.node.count;
  if (std::cmp_equal(entries, gpus)) return;
  throw InputError(machine.provenance_of(key).where,
                   fmt::format("{} is for {}, but gpu.per_node is {}", key,
                               counted(static_cast<std::int64_t>(entries), "GPU"), gpus));
}

void check_places(const Machine& machine, std::string_view key,
                  const std::vector<std::int32_t>& places, std::int64_t count,
                  std::string_view noun) {
  if (places.empty()) return;
  check_one_each(machine, key, places.size());
  if (std::ranges::max(places) < count) return;
  throw InputError(machine.provenance_of(key).where,
                   fmt::format("{} has {}, but a node has {}, numbered from 0", key,
                               std::ranges::max(places), counted(count, noun)));
}

/// Of an imported fabric, the file need not say how many there are.
std::int64_t nics_in(const Machine& machine) {
  const bool is_open =
      machine.topology.kind == TopologyKind::graph && !machine.provenance.contains("nic.per_node");
  return is_open ? unlimited_count : machine.topology.nics_per_node;
}

}  // namespace

void check_gpus(const Machine& machine) {
  const GpuNode& node = machine.protocols.gpu.node;
  if (node.count == 0) return;
  if (const Bytes buffer = machine.protocols.nccl.settings.buffer_size;
      buffer < 4_KiB || buffer > 1_GiB) {
    throw InputError(machine.provenance_of("nccl.buffer_size").where,
                     "nccl.buffer_size must be from 4 KiB to 1 GiB");
  }
  check_places(machine, "gpu.numa", node.numa,
               std::int64_t{machine.node.sockets} * machine.node.numa_per_socket, "NUMA domain");
  check_places(machine, "gpu.nic", node.nic, nics_in(machine), "NIC");
  if (node.link_counts.empty()) return;
  constexpr int most_links = 1024;
  check_one_each(machine, "gpu.link_counts", node.link_counts.size());
  for (const std::vector<std::int32_t>& row : node.link_counts) {
    check_one_each(machine, "gpu.link_counts", row.size());
    if (std::ranges::min(row) >= 0 && std::ranges::max(row) <= most_links) continue;
    throw InputError(machine.provenance_of("gpu.link_counts").where,
                     fmt::format("gpu.link_counts must be from 0 to {}", with_commas(most_links)));
  }
}

GpuNode gpus_of(const Machine& machine) {
  GpuNode node = machine.protocols.gpu.node;
  node.nic_rate = machine.network.injection_bandwidth;
  if (node.wiring != GpuWiring::pairwise) node.link_counts.clear();
  for (auto gpu = static_cast<GpuId>(node.nic.size()); gpu < node.count; ++gpu)
    node.nic.push_back(
        static_cast<std::int32_t>(gpu * machine.topology.nics_per_node / node.count));
  return node;
}

}  // namespace tryst
