#pragma once

#include <optional>
#include <string>
#include <vector>

#include "study/scenario.hpp"
#include "validate/launch/launcher.hpp"
#include "validate/rig.hpp"
#include "validate/timing.hpp"

namespace tryst {

struct ValidationRequest {
  /// Empty for the standard suite.
  std::string workload;
  PatternParameters parameters;
  MachineRequest machine;
  /// Unless given, a trace's own count, or two.
  std::optional<std::int64_t> ranks;
  /// The real run must not contradict these, if they are given.
  std::optional<std::int32_t> ranks_per_node;
  std::optional<std::string> mapping;
  std::uint64_t seed = 0;

  Launcher launcher;
  /// If given, it measures in place of the launcher.
  Rig* rig = nullptr;
  Sampling sampling{.rounds = 200, .budget = 2_s};
  bool library_collectives = false;
};

struct Comparison {
  std::string name;
  Timing measured;
  Time predicted;

  /// As a fraction of the measured time; positive if the prediction is longer.
  double error() const;
};

struct Validation {
  std::string machine;
  std::string library;
  /// Where the ranks really ran.
  Placement placement;
  std::vector<std::string> hosts;
  std::vector<Comparison> cases;
  /// Of the errors' sizes.
  double median_error = 0;
  double max_error = 0;
  /// Each a full sentence.
  std::vector<std::string> warnings;
};

/// Runs the cases on real MPI and in the simulator. Throws InputError or DeadlockError, before
/// anything is launched if it can, or RealRunError.
Validation validate(const ValidationRequest& request);

}  // namespace tryst
