#pragma once

#include <optional>
#include <span>
#include <vector>

#include "study/diagnosis/time_model.hpp"

namespace tryst {

inline constexpr std::size_t validation_folds = 5;

struct FeatureFinding {
  /// An index into `network_features`.
  std::size_t feature = 0;
  /// Its rank correlation with time. Nothing if it is the same in every mapping.
  std::optional<double> correlation;
  /// The cross-validated variance explained by a model with this feature alone.
  std::optional<double> alone;
  /// The same with the features before it too, if the model uses it.
  std::optional<double> so_far;
};

struct Learning {
  ModelSettings settings;
  /// Those that the model uses come first, in the order in which they were chosen.
  std::vector<FeatureFinding> findings;
  /// The cross-validated variance explained with the settings.
  double explained = 0;
};

/// Adds the feature that helps most, for as long as one helps, and then tunes the regression. It
/// chooses no feature if none varies together with time.
Learning learn_from(std::span<const MappingSample> samples);

/// The rank correlation of one feature with time.
std::optional<double> correlation_of(std::span<const MappingSample> samples, std::size_t feature);

/// How a model does on mappings that played no part in making it.
struct HeldOutScore {
  std::optional<double> correlation;
  std::optional<double> hop_bytes_correlation;
  /// As a fraction of the simulated time.
  double median_error = 0;
};

HeldOutScore score_of(const TimeModel& model, std::span<const MappingSample> held_out);

}  // namespace tryst
