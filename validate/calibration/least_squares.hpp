#pragma once

#include <functional>
#include <vector>

namespace tryst {

/// The relative errors that a model makes with the given values.
using ErrorFunction = std::function<std::vector<double>(const std::vector<double>& values)>;

struct Fit {
  std::vector<double> values;
  /// False for a value on which no error ever depended.
  std::vector<bool> is_determined;
  std::vector<double> errors;
  double loss = 0;
  /// For each value, how each error changes with it.
  std::vector<std::vector<double>> slopes;
};

/// Quadratic in small errors and linear in large ones, so that one odd case cannot pull the rest.
double robust_loss(const std::vector<double>& errors);

/// Values, none negative, that make the robust loss small. `start` is positive, and sets their
/// scales. It takes Gauss-Newton steps, which suit a simulated time: that is piecewise linear in
/// latencies, overheads and times per byte.
Fit fit_non_negative(const ErrorFunction& errors_at, const std::vector<double>& start);

}  // namespace tryst
