#pragma once

#include "machine/machine.hpp"
#include "mapping/placement.hpp"
#include "protocols/job_result.hpp"
#include "runner/plan.hpp"
#include "topology/topology.hpp"
#include "workload/program.hpp"

namespace tryst {

/// The slowest rank's time, or the mean of the ranks' times.
Time observed_time(const JobResult& job, bool is_mean_of_ranks);

/// A case that a fit simulates on machine after machine. Its script is run only once, unless it is
/// long or needs an answer from the run.
class RecordedCase {
 public:
  RecordedCase(const Case& item, Placement placement, bool is_mean_of_ranks);

  /// The fewest that a topology needs for it.
  NodeId nodes() const { return nodes_; }
  Time time_on(const Machine& machine, const Topology& topology) const;

 private:
  Workload workload_;
  Placement placement_;
  NodeId nodes_;
  bool is_mean_of_ranks_;
};

}  // namespace tryst
