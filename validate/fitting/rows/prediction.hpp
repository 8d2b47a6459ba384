#pragma once

#include <span>
#include <vector>

#include "machine/machine.hpp"
#include "machine/sections/trust.hpp"
#include "validate/measurements/measurements.hpp"

namespace tryst {

/// With the case's binding, and a core for each of its ranks.
Machine machine_for(const MeasuredCase& measured, Machine machine);

/// What a check calls the case, and the shape of its job.
HeldOutCase job_of_measured(const MeasuredCase& measured);

/// Reads the cases' mapping files. Throws InputError.
void place_cases(std::span<MeasuredCase> cases, const Machine& machine);

struct CasePrediction {
  /// To compare with the case's times. It has a sample for each seed.
  Timing timing;
  /// A measure of what the case costs to simulate.
  std::int64_t payloads = 0;
  std::vector<std::string> warnings;
};

/// Throws InputError at the case's line, or DeadlockError. The seeds are as in `seeds_for`.
std::vector<CasePrediction> predict(std::span<const MeasuredCase> cases, const Machine& machine,
                                    std::uint64_t seed = 0, int most_seeds = 1);

/// As a fraction of the measured time; positive if the prediction is longer.
double relative_error(const CasePrediction& prediction, const MeasuredCase& measured);

}  // namespace tryst
