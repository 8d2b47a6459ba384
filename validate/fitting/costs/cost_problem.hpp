#pragma once

#include <functional>
#include <vector>

#include "validate/fitting/costs/job_costs.hpp"
#include "validate/fitting/rows/representatives.hpp"
#include "validate/fitting/rows/trials.hpp"

namespace tryst {

/// The fit of some costs to one sample of rows. Each call takes the machine that has all the other
/// values.
class CostProblem {
 public:
  using Column = Posterior::Column;
  using Point = Posterior::Point;

  CostProblem(std::vector<Representative> sample, std::vector<JobCost*> costs, Trials& trials);

  const Posterior& posterior() const { return posterior_; }
  std::size_t row_count() const { return sample_.size(); }

  /// At the costs' guesses, or at `values`.
  Point point_on(const Machine& machine) const;
  Point point_on(const Machine& machine, const Column& values) const;
  /// Makes the point's values the costs' guesses, and the machine's.
  void adopt(const Point& point, Machine& machine) const;

  /// As `Posterior::descend`.
  std::vector<Column> descend(const Machine& machine, Point& point, int steps) const;
  /// A shared resource has no effect until it is the bottleneck, so no slope leads there, or away.
  void look_for_bottlenecks(const Machine& machine, Point& point) const;
  /// Whether the rows fit clearly worse without a cost. A limit that they only just do not reach
  /// has a slope, and yet is not needed. An optional cost that is not is dropped from `point`.
  bool needs(const Machine& machine, Point& point, std::size_t cost) const;

 private:
  /// Tells whether one of several sets of values may change a row's time.
  using Relevance = std::function<bool(std::size_t set, std::size_t row)>;

  /// For each set of values. The times that it cannot change are those of `start`.
  std::vector<Column> times_of(const Machine& machine, const std::vector<Column>& values,
                               const Column& start, const Relevance& is_relevant) const;
  bool may_change(std::size_t cost, std::size_t row) const;
  std::vector<Column> slopes_at(const Machine& machine, const Point& point) const;

  std::vector<Representative> sample_;
  std::vector<JobCost*> costs_;
  Posterior posterior_;
  Trials* trials_;
};

}  // namespace tryst
