#pragma once

#include <span>
#include <vector>

#include "machine/machine.hpp"
#include "mapping/placement.hpp"
#include "validate/calibration/unknowns.hpp"

namespace tryst {

/// A time that the machine should reproduce.
struct Observation {
  Probe probe;
  Placement placement;
  Time time;
  /// `time` is the mean of the ranks' times, and not the slowest rank's.
  bool is_mean_of_ranks = false;
  /// The 10th and the 90th percentile of the samples, where they are known.
  Time low = time;
  Time high = time;
};

struct MachineFit {
  /// Only those that made a difference to some observation.
  std::vector<Assignment> assignments;
  /// What is left for each observation, as a fraction.
  std::vector<double> errors;
  std::vector<Interval> intervals;
  /// What the observations cannot tell apart, each a full sentence.
  std::vector<std::string> warnings;
  /// Keys on which nothing depends, or whose intervals reach from zero to many times their guess.
  std::vector<std::string_view> vague;
};

/// Fits `unknowns` by simulating the observations, so that no cost is ever worked out by a formula
/// that the simulator might not follow.
MachineFit fit_machine(const Machine& base, const Unknowns& unknowns,
                       std::span<const Observation> observations);

}  // namespace tryst
