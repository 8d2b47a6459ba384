#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "study/scenario.hpp"
#include "validate/cases/timing.hpp"
#include "validate/launch/launcher.hpp"
#include "validate/parting.hpp"
#include "validate/ranking.hpp"
#include "validate/rigs/rig.hpp"

namespace tryst {

struct ValidationRequest {
  /// Empty for the standard suite.
  std::string workload;
  PatternParameters parameters;
  /// Parameters with several values. Each combination is a case.
  std::map<std::string, std::vector<std::string>> variations;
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
  /// The worst cases above this error are run again, to find where they part from the prediction.
  double tolerated_error = 0.1;
  /// The runner imitates the machine's noise, which the real computer is otherwise taken to have.
  bool injects_noise = false;
};

/// A single time tells nothing of its noise.
inline bool is_noise_known(const Timing& timing) {
  return timing.samples > 1 || timing.high > timing.low;
}

struct Comparison {
  std::string name;
  Timing measured;
  /// The median, if there were several seeds.
  Time predicted;
  std::optional<Timing> over_seeds;
  /// The machine was calibrated on it, so it is no prediction.
  bool is_fitted = false;
  std::optional<Parting> parting;
  /// As `job_of_case` gives it.
  HeldOutCase job;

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
  Ranking ranking;

  /// Of the measurements whose noise is known, if any.
  std::optional<double> median_noise() const;
};

/// Runs the cases on real MPI and in the simulator. Throws InputError or DeadlockError, before
/// anything is launched if it can, or RealRunError.
Validation validate(const ValidationRequest& request);

}  // namespace tryst
