#include "study/skeleton/laws/law.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <set>
#include <vector>

#include <boost/math/tools/minima.hpp>

namespace tryst::skeleton {
namespace {

struct Hypothesis {
  Term term;
  bool has_constant = false;
  /// How far-fetched it is, from 1 for the usual laws of strong scaling.
  double rarity = 1;

  int coefficients() const { return has_constant || term.padded != 0 ? 2 : 1; }
};

std::vector<Hypothesis> hypotheses_for(const Grid& grid, Quantity quantity, Axes face) {
  std::vector<Hypothesis> all;
  const auto add = [&](const Term& term, double rarity) {
    all.push_back({term, false, rarity});
    all.push_back({term, true, rarity + 2});
  };
  const bool has_face = face != 0 && face != grid.all_axes();
  if (has_face) add({.over = face}, 1);
  add({.sixths = -6}, has_face ? 2 : 1);
  // A transpose's blocks, and then sides and surfaces in two and three dimensions.
  for (const int sixths : {-12, -3, -4, -2, -9}) add({.sixths = sixths}, has_face ? 3 : 2);
  for (Axes axes = 1; axes < grid.all_axes(); ++axes) {
    if ((axes & ~face) == 0 && axes != face) add({.over = axes}, 2.5);
    if (!has_face) add({.sixths = -6, .over = axes}, 2.5);
    if (quantity == Quantity::count && std::has_single_bit(axes)) add({.times = axes}, 1);
    if (quantity != Quantity::count) add({.times = axes}, 4);
  }
  for (Axes padded = 1; padded <= face; ++padded) {
    const bool is_linear = std::has_single_bit(face);
    if ((padded & ~face) != 0 || is_linear || (quantity == Quantity::time && padded != face))
      continue;
    all.push_back({{.over = face & ~padded, .padded = padded}, false, 2.5});
  }
  for (const int sixths : {6, 3, 2, 4, 12}) add({.sixths = sixths}, sixths == 6 ? 2 : 3);
  add({.has_logarithm = true}, 3);
  add({.sixths = -6, .has_logarithm = true}, 3);
  return all;
}

/// Errors are relative, and a larger run counts for more, since it is nearer to those predicted.
class Fitter {
 public:
  explicit Fitter(std::span<const Observation> observations) : observations_(observations) {
    const double largest = std::ranges::max(observations, {}, &Observation::value).value;
    double ranks = 0;
    for (const Observation& observation : observations) ranks += observation.grid.size();
    for (const auto& [grid, value] : observations) {
      weights_.push_back(grid.size() / ranks / std::pow(std::max(value, 1e-3 * largest), 2));
    }
  }

  /// Least squares over all the observations but `left_out`.
  Law fit(const Hypothesis& hypothesis, std::size_t left_out = none) const {
    if (hypothesis.term.padded == 0) return fit_line(hypothesis, 0, left_out);
    const auto misfit = [&](double margin) {
      const Law law = fit_line(hypothesis, margin, left_out);
      double sum = 0;
      for (std::size_t i = 0; i < weights_.size(); ++i) {
        if (i != left_out) sum += squared_error(law, i);
      }
      return sum;
    };
    const double margin = boost::math::tools::brent_find_minima(misfit, 0.0, 1.0, 24).first;
    return fit_line(hypothesis, margin, left_out);
  }

  /// The mean error on observations that the fit has not seen.
  double cross_validate(const Hypothesis& hypothesis) const {
    double sum = 0;
    for (std::size_t i = 0; i < weights_.size(); ++i) sum += squared_error(fit(hypothesis, i), i);
    return std::sqrt(sum);
  }

  /// Such a law needs no other proof, even if a single observation is all that shows a part of it.
  bool is_exact(const Law& law, const Hypothesis& hypothesis) const {
    std::set<double> values;
    double sum = 0;
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      values.insert(observations_[i].value);
      sum += squared_error(law, i);
    }
    return std::ssize(values) > hypothesis.coefficients() && std::sqrt(sum) < 1e-6;
  }

 private:
  static constexpr std::size_t none = std::numeric_limits<std::size_t>::max();

  double squared_error(const Law& law, std::size_t i) const {
    return weights_[i] * std::pow(law.at(observations_[i].grid) - observations_[i].value, 2);
  }

  Law fit_line(const Hypothesis& hypothesis, double margin, std::size_t left_out) const {
    Law law{.factor = 1, .term = hypothesis.term, .margin = margin};
    double w = 0;
    double wx = 0;
    double wy = 0;
    double wxx = 0;
    double wxy = 0;
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      if (i == left_out) continue;
      const double x = law.at(observations_[i].grid);
      w += weights_[i];
      wx += weights_[i] * x;
      wy += weights_[i] * observations_[i].value;
      wxx += weights_[i] * x * x;
      wxy += weights_[i] * x * observations_[i].value;
    }
    const double spread = w * wxx - wx * wx;
    if (hypothesis.term == Term() || (hypothesis.has_constant && spread <= 1e-9 * w * wxx)) {
      return {.constant = wy / w};
    }
    law.factor = hypothesis.has_constant ? (w * wxy - wx * wy) / spread : wxy / wxx;
    if (hypothesis.has_constant) law.constant = (wy - law.factor * wx) / w;
    return law;
  }

  std::span<const Observation> observations_;
  std::vector<double> weights_;
};

bool grows(const Term& term) {
  return term.sixths > 0 || term.times != 0 || (term.has_logarithm && term.sixths == 0);
}

/// Measured compute differs by a third from run to run, with the load and the caches of the
/// computer. So unless a law holds closely, it must be one of strong scaling, and the times must
/// bear it out.
bool is_credible_time(const Law& law, double error, double growth) {
  constexpr double close = 0.02;
  if (grows(law.term)) return growth > 2 && error < 0.05 * std::log2(growth) && law.constant >= 0;
  const bool is_volume_or_surface =
      law.term == Term{-6} || law.term == Term{-4} || law.term == Term{-3};
  return error < close || (is_volume_or_surface && law.factor > 0 && growth < 0.5);
}

/// It must not fall below zero on more ranks, nor change without bound on the strength of noise.
bool is_credible(const Law& law, double error, std::span<const Observation> observations,
                 Quantity quantity) {
  const double growth = observations.back().value / observations.front().value;
  if (grows(law.term) ? law.factor <= 0 || growth < 1.2 : law.constant < 0) return false;
  return quantity != Quantity::time || is_credible_time(law, error, growth);
}

}  // namespace

double Law::at(const Grid& grid) const {
  const double ranks = grid.size();
  double value = factor * std::pow(ranks, term.sixths / 6.0) * grid.size_along(term.times) /
                 grid.size_along(term.over);
  if (term.has_logarithm) value *= std::log2(ranks);
  for (int axis = 0; axis < grid.axes(); ++axis) {
    if (has_axis(term.padded, axis)) value *= 1.0 / grid.extents[axis] + margin;
  }
  return constant + value;
}

Law fit_law(std::span<const Observation> observations, Quantity quantity, Axes face) {
  if (observations.empty()) return {};
  const double last = observations.back().value;
  if (std::ranges::count(observations, last, &Observation::value) == std::ssize(observations)) {
    return {.constant = last};
  }
  // Within the noise, one error is as good as another. A size often has none, and then shows it.
  const auto score = [&](double error, double rarity) {
    constexpr double noise = 0.03;
    constexpr double rounding = 0.001;
    return (error + (error < rounding ? rounding : noise)) * (1 + rarity / 4);
  };

  // A rare law that holds only roughly is chance.
  constexpr double rough = 0.1;
  const Fitter fitter(observations);
  Law best = fitter.fit({});
  double best_score = score(fitter.cross_validate({}), 0);
  for (const Hypothesis& hypothesis : hypotheses_for(observations.back().grid, quantity, face)) {
    if (hypothesis.coefficients() >= std::ssize(observations)) continue;
    if (score(0, hypothesis.rarity) >= best_score) continue;
    const Law law = fitter.fit(hypothesis);
    const double error = fitter.is_exact(law, hypothesis) ? 0 : fitter.cross_validate(hypothesis);
    if (hypothesis.rarity > 2 && error > rough && quantity != Quantity::time) continue;
    if (score(error, hypothesis.rarity) < best_score &&
        is_credible(law, error, observations, quantity)) {
      best = law;
      best_score = score(error, hypothesis.rarity);
    }
  }
  return best;
}

}  // namespace tryst::skeleton
