#include "study/diagnosis/time_model.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include <svm.h>

namespace tryst {
namespace {

/// Takes logarithms, and gives them a mean of 0 and a deviation of 1 over the samples.
class LogScale {
 public:
  explicit LogScale(const std::vector<double>& values)
      : floor_(std::max(std::ranges::max(values) / 1000, 1e-15)) {
    const auto count = static_cast<double>(values.size());
    for (const double value : values) mean_ += std::log(value + floor_) / count;
    double variance = 0;
    for (const double value : values) variance += std::pow(to(value), 2) / count;
    deviation_ = std::max(std::sqrt(variance), 1e-9);
  }

  double to(double value) const { return (std::log(value + floor_) - mean_) / deviation_; }
  double from(double scaled) const { return std::exp(scaled * deviation_ + mean_) - floor_; }

 private:
  /// Keeps a feature that is sometimes zero on the scale.
  double floor_;
  double mean_ = 0;
  double deviation_ = 1;
};

LogScale scale_over(std::span<const MappingSample> samples, const auto& value_of) {
  std::vector<double> values(samples.size());
  std::ranges::transform(samples, values.begin(), value_of);
  return LogScale(values);
}

LogScale scale_of_times(std::span<const MappingSample> samples) {
  return scale_over(samples, [](const MappingSample& sample) { return sample.time.seconds(); });
}

struct FreeSvmModel {
  void operator()(svm_model* model) const { svm_free_and_destroy_model(&model); }
};

}  // namespace

struct TimeModel::Fit {
  std::vector<svm_node> row_of(const NetworkFeatures& values) const {
    std::vector<svm_node> row;
    row.reserve(scales.size() + 1);
    for (const auto& [feature, scale] : scales) {
      row.push_back({static_cast<int>(row.size()) + 1, scale.to(values[feature])});
    }
    row.push_back({-1, 0});
    return row;
  }

  LogScale time_scale;
  std::vector<std::pair<std::size_t, LogScale>> scales;
  /// The model points into these.
  std::vector<std::vector<svm_node>> rows;
  std::unique_ptr<svm_model, FreeSvmModel> model;
};

TimeModel::TimeModel(std::span<const MappingSample> samples, const ModelSettings& settings)
    : fit_(std::make_unique<Fit>(scale_of_times(samples))) {
  static std::once_flag silenced;
  std::call_once(silenced, svm_set_print_string_function, [](const char* /*text*/) {});
  for (const std::size_t feature : settings.features) {
    fit_->scales.emplace_back(
        feature, scale_over(samples, [&](const auto& sample) { return sample.features[feature]; }));
  }
  std::vector<svm_node*> rows;
  std::vector<double> targets;
  for (const MappingSample& sample : samples) {
    rows.push_back(fit_->rows.emplace_back(fit_->row_of(sample.features)).data());
    targets.push_back(fit_->time_scale.to(sample.time.seconds()));
  }
  const svm_problem problem{static_cast<int>(rows.size()), targets.data(), rows.data()};
  const svm_parameter parameters{
      .svm_type = EPSILON_SVR,
      .kernel_type = RBF,
      .gamma = settings.sharpness / static_cast<double>(settings.features.size()),
      .cache_size = 40,
      .eps = 0.001,
      .C = settings.cost,
      .p = 0.05,
      .shrinking = 1};
  fit_->model.reset(svm_train(&problem, &parameters));
}

TimeModel::~TimeModel() = default;

Time TimeModel::predict(const NetworkFeatures& features) const {
  const double scaled = svm_predict(fit_->model.get(), fit_->row_of(features).data());
  return Time::from_seconds(std::max(fit_->time_scale.from(scaled), 0.0));
}

std::vector<Time> cross_validate(std::span<const MappingSample> samples,
                                 const ModelSettings& settings, std::size_t folds) {
  std::vector<Time> predicted(samples.size());
  for (std::size_t fold = 0; fold < folds; ++fold) {
    std::vector<MappingSample> others;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      if (i % folds != fold) others.push_back(samples[i]);
    }
    const TimeModel model(others, settings);
    for (std::size_t i = fold; i < samples.size(); i += folds) {
      predicted[i] = model.predict(samples[i].features);
    }
  }
  return predicted;
}

double variance_explained(std::span<const MappingSample> samples, std::span<const Time> predicted) {
  const LogScale scale = scale_of_times(samples);
  double squares = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    squares += std::pow(scale.to(predicted[i].seconds()) - scale.to(samples[i].time.seconds()), 2);
  }
  return 1 - squares / static_cast<double>(samples.size());
}

}  // namespace tryst
