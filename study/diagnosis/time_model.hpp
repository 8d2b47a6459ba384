#pragma once

#include <memory>
#include <span>
#include <vector>

#include "study/diagnosis/features.hpp"

namespace tryst {

/// A mapping that was simulated.
struct MappingSample {
  NetworkFeatures features{};
  Time time;
};

struct ModelSettings {
  /// Indices into `network_features`. Each must vary among the samples.
  std::vector<std::size_t> features;
  /// LIBSVM's C, and its gamma times the number of features.
  double cost = 10;
  double sharpness = 0.3;
};

/// Support-vector regression, by LIBSVM, of the logarithm of time on those of the features.
class TimeModel {
 public:
  TimeModel(std::span<const MappingSample> samples, const ModelSettings& settings);
  ~TimeModel();

  Time predict(const NetworkFeatures& features) const;

 private:
  struct Fit;
  std::unique_ptr<Fit> fit_;
};

/// Each sample's time, as predicted by a model that was fitted without its fold.
std::vector<Time> cross_validate(std::span<const MappingSample> samples,
                                 const ModelSettings& settings, std::size_t folds);

/// The fraction of the variance in the logarithm of time that the predictions account for.
double variance_explained(std::span<const MappingSample> samples, std::span<const Time> predicted);

}  // namespace tryst
