#include "validate/calibration/least_squares.hpp"

#include <algorithm>
#include <cmath>

namespace tryst {
namespace {

using Column = std::vector<double>;

/// Where the loss turns from quadratic to linear.
constexpr double knee = 0.01;
constexpr int most_steps = 16;

std::vector<Column> slopes_at(const ErrorFunction& errors_at, const Fit& fit,
                              const Column& scales) {
  std::vector<Column> slopes;
  for (std::size_t j = 0; j < scales.size(); ++j) {
    const double step = 0.02 * std::max(fit.values[j], 0.1 * scales[j]);
    Column values = fit.values;
    values[j] += step;
    Column& slope = slopes.emplace_back(errors_at(values));
    for (std::size_t i = 0; i < slope.size(); ++i) slope[i] = (slope[i] - fit.errors[i]) / step;
  }
  return slopes;
}

/// The best values if the errors were linear in them, by reweighted coordinate descent.
Column linear_optimum(const std::vector<Column>& slopes, Column values, Column errors) {
  for (int sweep = 0; sweep < 500; ++sweep) {
    for (std::size_t j = 0; j < values.size(); ++j) {
      double gradient = 0;
      double curvature = 0;
      for (std::size_t i = 0; i < errors.size(); ++i) {
        const double weight = knee / std::max(knee, std::abs(errors[i]));
        gradient += weight * slopes[j][i] * errors[i];
        curvature += weight * slopes[j][i] * slopes[j][i];
      }
      if (curvature == 0) continue;
      const double change = std::max(-gradient / curvature, -values[j]);
      values[j] += change;
      for (std::size_t i = 0; i < errors.size(); ++i) errors[i] += change * slopes[j][i];
    }
  }
  return values;
}

/// Goes as far towards `target` as lowers the loss, if at all.
void move_towards(Fit& fit, const Column& target, const ErrorFunction& errors_at) {
  for (const double fraction : {1.0, 0.5, 0.25, 0.1}) {
    Column values = fit.values;
    for (std::size_t j = 0; j < values.size(); ++j) {
      values[j] = std::lerp(values[j], target[j], fraction);
    }
    const Column errors = errors_at(values);
    if (robust_loss(errors) < fit.loss) {
      fit = {values, fit.is_determined, errors, robust_loss(errors)};
      return;
    }
  }
}

}  // namespace

double robust_loss(const std::vector<double>& errors) {
  double loss = 0;
  for (const double error : errors) {
    const double size = std::abs(error);
    loss += size <= knee ? size * size / 2 : knee * (size - knee / 2);
  }
  return loss;
}

Fit fit_non_negative(const ErrorFunction& errors_at, const std::vector<double>& start) {
  Fit fit{start, std::vector<bool>(start.size()), errors_at(start)};
  fit.loss = robust_loss(fit.errors);
  for (int step = 0; step < most_steps; ++step) {
    const std::vector<Column> slopes = slopes_at(errors_at, fit, start);
    for (std::size_t j = 0; j < start.size(); ++j) {
      if (std::ranges::any_of(slopes[j], [](double slope) { return slope != 0; })) {
        fit.is_determined[j] = true;
      }
    }
    const double before = fit.loss;
    move_towards(fit, linear_optimum(slopes, fit.values, fit.errors), errors_at);
    if (fit.loss > 0.99 * before || fit.loss < 1e-9) break;
  }
  fit.slopes = slopes_at(errors_at, fit, start);
  return fit;
}

}  // namespace tryst
