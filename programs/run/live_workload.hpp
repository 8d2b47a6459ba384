#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "programs/run/program_command.hpp"
#include "workload/program.hpp"

namespace tryst::live {

/// What a run has shown of a program.
struct Findings {
  /// It asked which ranks share a node, so its calls may differ under another placement.
  bool depends_on_nodes = false;
  /// It took whichever message came first, or polled, so its calls may differ with the timing.
  bool depends_on_timing = false;
  /// For each rank, the pace of its core in each Compute of its latest batch.
  std::vector<std::vector<std::uint32_t>> paces;
};

/// Each start of it runs the program, with a process for each rank. Its operations have compute as
/// it was measured: `compute_scale` only tells the ranks what the caller will make of that. A run
/// throws a RealRunError if a rank fails.
Workload live_workload(const ProgramCommand& command, double compute_scale,
                       std::shared_ptr<Findings> findings);

}  // namespace tryst::live
