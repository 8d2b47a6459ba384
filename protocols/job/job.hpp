#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "collectives/planner.hpp"
#include "network/network.hpp"
#include "protocols/config.hpp"
#include "protocols/job_result.hpp"
#include "sim/kernel/simulation.hpp"
#include "workload/program.hpp"

namespace tryst {

class Observer;

struct JobOptions {
  std::uint64_t seed = 0;
  Limits limits;
  /// The most that it may use. No result depends on it.
  Parallelism parallelism;
  /// Answers a script's `hops`.
  std::function<int(Rank, Rank)> hops;

  /// Each of the rest watches the job, which slows it and keeps it on one thread.
  /// Also find the critical path, the overlap and the time of each call site.
  bool explain = false;
  /// Called for each payload with its world ranks.
  std::function<void(Rank source, Rank destination, Bytes bytes)> on_payload;
  /// Called as each operation of a rank's main thread returns.
  std::function<void(Rank rank, const Operation& operation, Time time)> on_return;
  Observer* observer = nullptr;
};

/// What a Simulation of such a job needs.
Time lookahead_of(const Topology& topology, const NetworkConfig& network,
                  const ProtocolConfig& protocols);
Parallelism parallelism_of(const Workload& workload, const JobOptions& options,
                           std::span<const Locality> localities);

/// One MPI job on a simulated machine. Its ranks start at time zero:
///
///     simulation.run();
///     JobResult result = job.finish();
///
/// Running throws InputError if the program is erroneous, or DeadlockError.
class Job {
 public:
  /// There is one locality per rank. All that is passed by reference must outlive the job.
  Job(const Workload& workload, std::span<const Locality> localities, const ProtocolConfig& config,
      const CollectiveConfig& collectives, Network& network, Simulation& simulation,
      JobOptions options);
  ~Job();

  /// Not while a window is running on several threads.
  Rank ranks_finished() const;

  /// Throws DeadlockError if a rank has not finished.
  JobResult finish();
  /// Each distinct choice of an algorithm.
  std::vector<AlgorithmChoice> algorithms() const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tryst
