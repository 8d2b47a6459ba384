#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "validate/calibration/least_squares.hpp"

namespace tryst {

/// What is believed of a cost before the fit.
struct Prior {
  double value = 0;
  /// The logarithm of the factor by which it is often off.
  double width = 1;
  /// It counts as much as so many measurements.
  double weight = 1;
};

struct Target {
  double seconds = 0;
  double weight = 1;
};

/// Finds the costs that best explain some times, where many sets of costs explain them about as
/// well. The errors are ratios with heavy tails, so an odd row pulls little else with it. The
/// departures from the priors have none, so odd rows cannot buy an absurd cost.
class Posterior {
 public:
  using Column = std::vector<double>;
  /// The targets' simulated times.
  using Simulator = std::function<Column(const Column& values)>;

  struct Point {
    Column values;
    Column times;
  };

  /// For each cost, how each time changes with it.
  using Prober = std::function<std::vector<Column>(const Point& point)>;

  Posterior(std::vector<Prior> priors, std::vector<Target> targets)
      : priors_(std::move(priors)), targets_(std::move(targets)) {}

  /// The size of a usual error, which sets how much the times count against the priors.
  double scatter_at(const Point& point) const;
  /// Of the times alone, and with the priors.
  double misfit(const Column& times, double scatter) const;
  double loss(const Point& point, double scatter) const;

  /// Moves `point` for up to `steps` steps, and as many again if it stays far off. Returns the last
  /// slopes.
  std::vector<Column> descend(Point& point, int steps, const Simulator& simulate,
                              const Prober& slopes_at) const;

  /// With the priors as further errors, for `uncertainties_of`.
  Fit as_fit(const Point& point, const std::vector<Column>& slopes) const;

 private:
  Column best_near(const Point& start, const std::vector<Column>& slopes, double scatter,
                   double reach) const;
  bool step(Point& point, const std::vector<Column>& slopes, double most_scatter,
            const Simulator& simulate) const;

  std::vector<Prior> priors_;
  std::vector<Target> targets_;
};

}  // namespace tryst
