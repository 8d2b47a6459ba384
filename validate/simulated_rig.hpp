#pragma once

#include <utility>

#include "protocols/job_result.hpp"
#include "study/machine/machine.hpp"
#include "validate/rig.hpp"

namespace tryst {

/// The simulator, asked in the way that real MPI is. Every rank has a core, however many the
/// machine file gives a node.
class SimulatedRig final : public Rig {
 public:
  /// On a machine with jitter or noise, a case gets a sample for each of `seeds`, or for fewer if
  /// it is large. Otherwise it gets one.
  explicit SimulatedRig(Machine machine, int seeds = 51)
      : machine_(std::move(machine)), seeds_(seeds) {}

  Measurement measure(const Plan& plan, const WantedPlacement& wanted) override;
  bool can_place_ranks() const override { return true; }

  /// Whether a case so far has started threads.
  bool has_seen_threads() const { return has_seen_threads_; }

 private:
  int samples_for(const JobResult& job) const;

  Machine machine_;
  int seeds_;
  bool has_seen_threads_ = false;
};

}  // namespace tryst
