#pragma once

#include <string>

#include "collectives/nccl/channels.hpp"
#include "workload/collective_call.hpp"

namespace tryst::nccl {

struct Method {
  Algorithm algorithm = Algorithm::ring;
  Protocol protocol = Protocol::simple;

  /// Such as "ring_ll128".
  std::string name() const;
};

/// The estimate by which NCCL 2.18 picks a method. It is the library's own guess, from constants
/// in its source, and has no part in the simulated time.
class CostRule {
 public:
  CostRule(const Channels& channels, const GpuNode& node, const Settings& settings);

  /// `size` is of all ranks' blocks together. Only an allreduce has a tree.
  Time estimate(CollectiveKind kind, Bytes size, Method method) const;

 private:
  double gigabytes_per_second(CollectiveKind kind, Method method) const;
  double microseconds_of_latency(CollectiveKind kind, Method method) const;
  int ring_steps(CollectiveKind kind) const;

  int ranks_;
  int nodes_;
  int channels_;
  bool has_gpu_links_;
  /// From Volta as 0.
  std::size_t generation_;
  /// What the search has found: so many ways, each of so many GB/s.
  double ways_;
  double ring_speed_;
  double tree_speed_;
};

}  // namespace tryst::nccl
