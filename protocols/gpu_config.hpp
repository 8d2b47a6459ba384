#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "collectives/nccl/config.hpp"
#include "collectives/nccl/gpu_node.hpp"
#include "sim/units.hpp"

// The sections [gpu], [gpu_mpi] and [nccl]. Each value is explained in its section's table.
namespace tryst {

struct GpuConfig {
  GpuNode node;
  Rate memory_bandwidth;
  Rate host_bandwidth;
  std::int32_t per_host_link = 1;
  Time launch_cost;
};

struct GpuMpiConfig {
  bool is_aware = true;

  std::optional<Bytes> eager_limit;
  Time access_cost;
  Rate eager_bandwidth;
  Rate read_bandwidth;
  Rate write_bandwidth;

  bool has_ipc = true;
  Bytes ipc_threshold = 1_KiB;
  Rate copy_engine_bandwidth;
  Time completion_latency;
  bool has_rdma = true;
  Time rdma_latency;
  Rate rdma_bandwidth;
  Bytes fragment_size = 512_KiB;

  Bytes kernel_threshold;
  Time staging_cost;
  Rate staging_bandwidth;

  bool lets_nic_in() const { return is_aware && has_rdma; }
};

struct NcclConfig {
  /// What one pass over a slice costs its lane.
  struct PassCosts {
    Time latency;
    Rate bandwidth;
  };

  nccl::Settings settings;
  Rate link_bandwidth;
  bool has_rdma = true;
  Rate rdma_bandwidth;
  Time kernel_overhead;
  Time group_overhead;
  std::array<PassCosts, nccl::all_protocols.size()> passes;
  Time proxy_cost;
  Time proxy_latency;
  Time flush_latency;
};

}  // namespace tryst
