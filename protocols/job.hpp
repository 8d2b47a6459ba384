#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "collectives/planner.hpp"
#include "protocols/config.hpp"
#include "protocols/job_result.hpp"
#include "sim/event_queue.hpp"
#include "topology/network/network.hpp"
#include "workload/program.hpp"

namespace tryst {

class Observer;

struct JobOptions {
  std::uint64_t seed = 0;
  Limits limits;
  /// Also find the critical path and the overlap, which slows the run.
  bool explain = false;
  /// If set, called for each payload with its world ranks.
  std::function<void(Rank source, Rank destination, Bytes bytes)> on_payload;
  /// If set, called as each operation of a rank's main thread returns.
  std::function<void(Rank rank, const Operation& operation, Time time)> on_return;
  /// Answers a script's `hops`.
  std::function<int(Rank, Rank)> hops;
  /// If set, it watches the job.
  Observer* observer = nullptr;
};

/// One MPI job on a simulated machine. Its ranks start at the event queue's present time:
///
///     do events.run(); while (job.retry_polls());
///     JobResult result = job.finish();
///
/// Running the events throws InputError if the program is erroneous.
class Job {
 public:
  /// There is one locality per rank. All that is passed by reference must outlive the job.
  Job(const Workload& workload, std::span<const Locality> localities, const ProtocolConfig& config,
      Planner& planner, Network& network, EventQueue& events, JobOptions options);
  ~Job();

  Rank ranks_finished() const;

  /// Once the events have run out: wakes ranks that were skipped ahead in a polling loop, in case
  /// the loop ends by itself. Tells whether there are events again.
  bool retry_polls();

  /// Throws DeadlockError if a rank has not finished.
  JobResult finish();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tryst
