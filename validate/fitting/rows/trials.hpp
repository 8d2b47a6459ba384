#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "topology/topology.hpp"
#include "validate/calibration/recorded.hpp"
#include "validate/fitting/rows/rows.hpp"

namespace tryst {

struct FitTrial {
  const Row* row = nullptr;
  const Machine* machine = nullptr;
};

/// Simulates the same rows again and again, on machines that share one shape of network.
class Trials {
 public:
  /// Each as the row's file gives its time. One that cannot end counts as very slow.
  std::vector<double> seconds_of(std::span<const FitTrial> trials);
  /// Of all the trials so far.
  std::int64_t effort() const { return effort_; }

 private:
  void prepare(const FitTrial& trial);
  double run(const FitTrial& trial) const;

  std::map<const MeasuredCase*, RecordedCase> cases_;
  /// By the numbers of nodes and of NICs in each.
  std::map<std::pair<NodeId, std::int64_t>, std::unique_ptr<Topology>> topologies_;
  std::int64_t effort_ = 0;
};

}  // namespace tryst
