#pragma once

#include <functional>
#include <map>
#include <optional>

namespace tryst {

/// Finds how far a machine can be strained, in one way, before a run slows by so much. The slowdown
/// is 0 at strain 0, and is taken to rise in straight pieces.
class StrainSearch {
 public:
  /// `first` is a strain to start from, and past `most` it gives up.
  StrainSearch(std::function<double(double strain)> slowdown, double first, double most)
      : slowdown_(std::move(slowdown)), first_(first), most_(most) {}

  /// The least strain that it finds to slow the run so much, to about half a percent.
  std::optional<double> limit(double slowdown);

  /// Each strain is tried only once.
  double sample(double strain);
  /// The slowdown at each strain tried.
  const std::map<double, double>& samples() const { return samples_; }

 private:
  bool reach(double slowdown);

  std::function<double(double)> slowdown_;
  double first_;
  double most_;
  std::map<double, double> samples_{{0, 0}};
};

}  // namespace tryst
