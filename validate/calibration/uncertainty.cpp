#include "validate/calibration/uncertainty.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace tryst {
namespace {

using Slope = std::vector<double>;

/// A value has a twin if less than this much of its effect is its own.
constexpr double least_own_share = 0.05;
constexpr double unbounded = std::numeric_limits<double>::infinity();

/// The errors' standard deviation, were there no outliers. Each value can hide one error.
double scatter_of(const Fit& fit) {
  constexpr double deviations_in_median_size = 1.4826;
  std::vector<double> sizes(fit.errors.size());
  std::ranges::transform(fit.errors, sizes.begin(), [](double error) { return std::abs(error); });
  std::ranges::sort(sizes);
  const auto hidden = std::ranges::count(fit.is_determined, true);
  if (hidden >= std::ssize(sizes)) return unbounded;
  return deviations_in_median_size * sizes[(hidden + std::ssize(sizes)) / 2];
}

double dot(const Slope& a, const Slope& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

double length_of(const Slope& slope) { return std::sqrt(dot(slope, slope)); }

/// What is left of `slope` at right angles to `basis`, which is orthogonal.
Slope apart_from(Slope slope, const std::vector<Slope>& basis) {
  for (const Slope& axis : basis) {
    const double share = dot(slope, axis) / dot(axis, axis);
    for (std::size_t i = 0; i < slope.size(); ++i) slope[i] -= share * axis[i];
  }
  return slope;
}

/// The part of a value's effect that no mix of the others has.
double own_effect(const std::vector<Slope>& slopes, std::size_t value) {
  std::vector<Slope> basis;
  for (std::size_t other = 0; other < slopes.size(); ++other) {
    if (other == value) continue;
    Slope axis = apart_from(slopes[other], basis);
    if (length_of(axis) > 1e-6 * length_of(slopes[other])) basis.push_back(std::move(axis));
  }
  return length_of(apart_from(slopes[value], basis));
}

std::size_t most_alike(const std::vector<Slope>& slopes, std::size_t value) {
  std::vector<double> likeness(slopes.size());
  for (std::size_t other = 0; other < slopes.size(); ++other) {
    if (other == value || length_of(slopes[other]) == 0) continue;
    likeness[other] = std::abs(dot(slopes[other], slopes[value])) / length_of(slopes[other]);
  }
  return std::ranges::max_element(likeness) - likeness.begin();
}

}  // namespace

std::vector<Uncertainty> uncertainties_of(const Fit& fit) {
  const double scatter = scatter_of(fit);
  std::vector<Uncertainty> uncertainties(fit.values.size());
  for (std::size_t value = 0; value < fit.values.size(); ++value) {
    const double whole = length_of(fit.slopes[value]);
    const double own = own_effect(fit.slopes, value);
    uncertainties[value].margin = own > 1e-6 * whole ? 2 * scatter / own : unbounded;
    if (own < least_own_share * whole) uncertainties[value].twin = most_alike(fit.slopes, value);
  }
  return uncertainties;
}

}  // namespace tryst
