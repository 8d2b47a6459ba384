#pragma once

#include <cstdint>
#include <vector>

#include "sim/units.hpp"
#include "workload/rank.hpp"

namespace tryst {

using GpuId = std::int32_t;

enum class GpuWiring : std::uint8_t { pairwise, switched, through_host };

/// The GPUs of a node, and what joins them to each other and to the NICs.
struct GpuNode {
  std::int32_t count = 0;
  GpuWiring wiring = GpuWiring::pairwise;
  Rate link_bandwidth;
  /// By the two GPUs. Empty if each pair has one link.
  std::vector<std::vector<std::int32_t>> link_counts;
  /// These two are by GPU, and are filled in for a job if the machine leaves them out.
  std::vector<std::int32_t> numa;
  std::vector<std::int32_t> nic;
  /// Of a NIC's cable. It is filled in for a job.
  Rate nic_rate;

  /// The ranks of a node take its GPUs in turn.
  GpuId gpu_of(const Locality& rank) const { return rank.slot % count; }
  std::int32_t nic_of(GpuId gpu) const { return nic.empty() ? 0 : nic[gpu]; }
  std::int32_t links_between(GpuId from, GpuId to) const {
    return link_counts.empty() ? 1 : link_counts[from][to];
  }
};

}  // namespace tryst
