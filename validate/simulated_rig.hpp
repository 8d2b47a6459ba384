#pragma once

#include <utility>

#include "study/machine/machine.hpp"
#include "validate/rig.hpp"

namespace tryst {

/// The simulator, asked in the way that real MPI is. Each case gets one sample. Every rank has a
/// core, however many the machine file gives a node.
class SimulatedRig final : public Rig {
 public:
  explicit SimulatedRig(Machine machine) : machine_(std::move(machine)) {}

  Measurement measure(const Plan& plan, const WantedPlacement& wanted) override;
  bool can_place_ranks() const override { return true; }

  /// Whether a case so far has started threads.
  bool has_seen_threads() const { return has_seen_threads_; }

 private:
  Machine machine_;
  bool has_seen_threads_ = false;
};

}  // namespace tryst
