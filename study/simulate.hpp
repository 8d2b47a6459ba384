#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "machine/machine.hpp"
#include "mapping/mapping.hpp"
#include "protocols/job/job.hpp"
#include "study/call_mix.hpp"
#include "study/regions/loop_search.hpp"
#include "topology/topology.hpp"
#include "workload/program.hpp"

namespace tryst {

struct RunProgress {
  Time simulated;
  std::uint64_t events = 0;
  Rank ranks_finished = 0;
  Rank ranks = 0;
};

struct RunOptions {
  JobOptions job;
  /// If set, called many times a second.
  std::function<void(const RunProgress&)> on_progress;
  /// How many of the busiest links the result lists.
  std::size_t links_reported = 5;
};

struct RunResult {
  /// Its warnings include those about the workload and the machine.
  JobResult job;
  /// Those busy longest first.
  std::vector<LinkLoad> busiest_links;
  std::vector<AlgorithmChoice> algorithms;
  /// Only from a Scenario whose machine has a trust record, to find the checks that apply.
  CallMix calls;
  /// Only from a Scenario: if that is its region, or of an application whose run is explained.
  std::optional<LoopTime> loop;
};

/// Runs `workload` with one rank on each seat of `placement`. It changes none of its arguments, so
/// threads may share them. Throws InputError or DeadlockError.
RunResult simulate(const Workload& workload, const Machine& machine, const Placement& placement,
                   const RunOptions& options = {});

/// The same, for many runs on one topology, which is that of `machine`.
RunResult simulate(const Workload& workload, const Machine& machine, const Topology& topology,
                   const Placement& placement, const RunOptions& options = {});

/// Lets scripts ask for the hops between ranks. The result refers to the last two arguments.
JobOptions with_hops(JobOptions options, const Topology& topology, const Placement& placement);

/// Where each rank is within its node. Throws InputError if a node has too few cores.
std::vector<Locality> localities_of(const Placement& placement, const Machine& machine);

}  // namespace tryst
