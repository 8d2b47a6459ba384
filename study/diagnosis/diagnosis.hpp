#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "study/diagnosis/learning.hpp"

namespace tryst {

struct DiagnosisRequest {
  ScenarioRequest scenario;
  /// The mappings to simulate. A quarter of them is held out.
  std::int64_t samples = 200;
  /// To be ranked by the model: some as `--map` takes them, and a number of new ones.
  std::vector<std::string> candidates;
  std::int64_t unseen = 0;
};

struct RankedMapping {
  std::string name;
  NetworkFeatures features{};
  Time predicted;
  /// A feature that the model uses is outside the range that it learned from.
  bool is_extrapolated = false;
};

struct Diagnosis {
  Scenario scenario;
  Time given_time;
  /// No two have the same features. Those that were held out come last.
  std::vector<MappingSample> samples;
  std::size_t held_out = 0;

  /// The rest is empty if the mappings differ too little to learn from.
  std::optional<Learning> learning;
  HeldOutScore score;
  /// By sample.
  std::vector<Time> predicted;

  /// Fastest first. The first is also simulated.
  std::vector<RankedMapping> ranking;
  Placement best;
  Time best_time;
  std::vector<std::string> warnings;
};

/// Sweeps over mappings on all cores, and learns what decides their times. `on_progress` is told
/// what is under way, by one thread at a time. Throws InputError or DeadlockError.
Diagnosis diagnose(const DiagnosisRequest& request,
                   const std::function<void(const std::string&)>& on_progress);

}  // namespace tryst
