#include "study/diagnosis/learning.hpp"

#include <algorithm>
#include <cmath>

#include "sim/parallel.hpp"
#include "study/diagnosis/correlation.hpp"

namespace tryst {
namespace {

std::vector<double> seconds_of(std::span<const MappingSample> samples) {
  std::vector<double> seconds;
  for (const MappingSample& sample : samples) seconds.push_back(sample.time.seconds());
  return seconds;
}

std::vector<double> explained_by_each(std::span<const MappingSample> samples,
                                      const std::vector<ModelSettings>& choices) {
  std::vector<double> explained(choices.size());
  for_each_in_parallel(choices.size(), [&](std::size_t i) {
    explained[i] =
        variance_explained(samples, cross_validate(samples, choices[i], validation_folds));
  });
  return explained;
}

/// Moves the best of the open findings to the front of them, and tells whether it was worth it.
bool add_a_feature(std::span<const MappingSample> samples, std::span<FeatureFinding> open,
                   Learning& learning) {
  constexpr double least_gain = 0.002;
  std::vector<ModelSettings> choices(open.size(), learning.settings);
  for (std::size_t i = 0; i < open.size(); ++i) choices[i].features.push_back(open[i].feature);
  const std::vector<double> explained = explained_by_each(samples, choices);
  const bool is_first = learning.settings.features.empty();
  for (std::size_t i = 0; is_first && i < open.size(); ++i) open[i].alone = explained[i];

  const auto best = std::ranges::max_element(explained) - explained.begin();
  if (!is_first && explained[best] < learning.explained + least_gain) return false;
  learning.settings = choices[best];
  open[best].so_far = learning.explained = explained[best];
  std::rotate(open.begin(), open.begin() + best, open.begin() + best + 1);
  return true;
}

void tune_regression(std::span<const MappingSample> samples, Learning& learning) {
  std::vector<ModelSettings> choices;
  for (const double cost : {1, 10, 100}) {
    for (const double sharpness : {0.03, 0.1, 0.3, 1.0}) {
      choices.push_back({learning.settings.features, cost, sharpness});
    }
  }
  const std::vector<double> explained = explained_by_each(samples, choices);
  const auto best = std::ranges::max_element(explained);
  learning.settings = choices[best - explained.begin()];
  learning.explained = *best;
}

}  // namespace

std::optional<double> correlation_of(std::span<const MappingSample> samples, std::size_t feature) {
  std::vector<double> values;
  for (const MappingSample& sample : samples) values.push_back(sample.features[feature]);
  return rank_correlation(values, seconds_of(samples));
}

Learning learn_from(std::span<const MappingSample> samples) {
  Learning learning;
  for (std::size_t feature = 0; feature < network_features.size(); ++feature) {
    learning.findings.push_back({feature, correlation_of(samples, feature)});
  }
  const auto constant = std::ranges::stable_partition(
      learning.findings, [](const FeatureFinding& f) { return f.correlation.has_value(); });
  std::span open(learning.findings.begin(), constant.begin());
  if (open.empty()) return learning;
  while (!open.empty() && add_a_feature(samples, open, learning)) open = open.subspan(1);
  tune_regression(samples, learning);
  return learning;
}

HeldOutScore score_of(const TimeModel& model, std::span<const MappingSample> held_out) {
  static_assert(network_features[0].name == "hop_bytes");
  std::vector<double> predicted;
  std::vector<double> errors;
  for (const auto& [features, time] : held_out) {
    predicted.push_back(model.predict(features).seconds());
    errors.push_back(std::abs(predicted.back() / std::max(time, 1_ps).seconds() - 1));
  }
  std::ranges::sort(errors);
  return {rank_correlation(predicted, seconds_of(held_out)), correlation_of(held_out, 0),
          (errors[(errors.size() - 1) / 2] + errors[errors.size() / 2]) / 2};
}

}  // namespace tryst
