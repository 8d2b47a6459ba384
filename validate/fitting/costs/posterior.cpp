#include "validate/fitting/costs/posterior.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "validate/cases/timing.hpp"

namespace tryst {
namespace {

using Column = Posterior::Column;

constexpr double least_scatter = 0.003;
/// Errors that stay so large are not noise: the machine is far from the usual one.
constexpr double most_scatter_of_noise = 0.7;
constexpr double usual_scatter = 0.2;

double cauchy_loss(double error, double width) {
  return std::log1p(error * error / (width * width));
}

/// The weight with which a square has the same slope as that loss.
double cauchy_weight(double error, double width) { return 1 / (width * width + error * error); }

/// A time is piecewise linear in latencies, overheads and times per byte.
Column extrapolated(const Posterior::Point& start, const std::vector<Column>& slopes,
                    const Column& values) {
  Column times = start.times;
  for (std::size_t i = 0; i < times.size(); ++i) {
    for (std::size_t j = 0; j < values.size(); ++j)
      times[i] += slopes[j][i] * (values[j] - start.values[j]);
    times[i] = std::max(times[i], start.times[i] / 10);
  }
  return times;
}

/// The x within its bounds that makes x'Ax/2 + g'x least, by projected Gauss-Seidel sweeps.
Column bounded_minimum(const std::vector<Column>& curvature, const Column& gradient,
                       const Column& least, const Column& most) {
  Column x(gradient.size());
  for (int sweep = 0; sweep < 100; ++sweep) {
    for (std::size_t j = 0; j < x.size(); ++j) {
      const double slope =
          std::inner_product(x.begin(), x.end(), curvature[j].begin(), gradient[j]);
      x[j] = std::min(std::max(x[j] - slope / curvature[j][j], least[j]), most[j]);
    }
  }
  return x;
}

}  // namespace

double Posterior::scatter_at(const Point& point) const {
  Column sizes;
  for (std::size_t i = 0; i < targets_.size(); ++i)
    sizes.push_back(std::abs(std::log(point.times[i] / targets_[i].seconds)));
  return std::max(1.5 * quantile(sizes, 0.65), least_scatter);
}

double Posterior::misfit(const Column& times, double scatter) const {
  double sum = 0;
  for (std::size_t i = 0; i < targets_.size(); ++i)
    sum += targets_[i].weight * cauchy_loss(std::log(times[i] / targets_[i].seconds), scatter);
  return sum;
}

double Posterior::loss(const Point& point, double scatter) const {
  double sum = misfit(point.times, scatter);
  for (std::size_t j = 0; j < priors_.size(); ++j) {
    const Prior& prior = priors_[j];
    sum += prior.weight * std::pow(std::log(point.values[j] / prior.value) / prior.width, 2);
  }
  return sum;
}

/// Reweighted Gauss-Newton steps in the logarithms of the costs, with no simulation.
Column Posterior::best_near(const Point& start, const std::vector<Column>& slopes, double scatter,
                            double reach) const {
  const std::size_t count = priors_.size();
  Column values = start.values;
  for (int iteration = 0; iteration < 30; ++iteration) {
    std::vector<Column> curvature(count, Column(count));
    Column gradient(count);
    Column least(count);
    Column most(count);
    for (std::size_t j = 0; j < count; ++j) {
      const double error = std::log(values[j] / priors_[j].value);
      curvature[j][j] = priors_[j].weight / (priors_[j].width * priors_[j].width);
      gradient[j] = curvature[j][j] * error;
      least[j] = std::log(start.values[j] / reach / values[j]);
      most[j] = std::log(start.values[j] * reach / values[j]);
    }
    const Column times = extrapolated(start, slopes, values);
    Column shares(count);
    for (std::size_t i = 0; i < targets_.size(); ++i) {
      const double error = std::log(times[i] / targets_[i].seconds);
      const double weight = targets_[i].weight * cauchy_weight(error, scatter);
      for (std::size_t j = 0; j < count; ++j) shares[j] = slopes[j][i] * values[j] / times[i];
      for (std::size_t j = 0; j < count; ++j) {
        gradient[j] += weight * shares[j] * error;
        for (std::size_t k = 0; k < count; ++k) curvature[j][k] += weight * shares[j] * shares[k];
      }
    }
    const Column move = bounded_minimum(curvature, gradient, least, most);
    for (std::size_t j = 0; j < count; ++j) values[j] *= std::exp(move[j] / 2);
  }
  return values;
}

/// Slopes are dear and one simulation is cheap, so each set of slopes serves several moves.
bool Posterior::step(Point& point, const std::vector<Column>& slopes, double most_scatter,
                     const Simulator& simulate) const {
  bool has_gained = false;
  for (const double reach : {3.0, 1.8, 1.3, 1.1}) {
    const double scatter = std::min(scatter_at(point), most_scatter);
    Point next{best_near(point, slopes, scatter, reach)};
    next.times = simulate(next.values);
    const double gain = loss(point, scatter) - loss(next, scatter);
    has_gained = has_gained || gain > 0.01 * loss(point, scatter);
    if (gain > 0) point = std::move(next);
  }
  return has_gained;
}

std::vector<Column> Posterior::descend(Point& point, int steps, const Simulator& simulate,
                                       const Prober& slopes_at) const {
  std::vector<Column> slopes;
  const auto take_steps = [&](double most_scatter) {
    for (int taken = 0; taken < steps; ++taken) {
      slopes = slopes_at(point);
      if (!step(point, slopes, most_scatter, simulate)) break;
    }
  };
  take_steps(std::numeric_limits<double>::infinity());
  // Large errors count for little, so the priors could keep a few rows from ever being fitted.
  if (scatter_at(point) > most_scatter_of_noise) take_steps(usual_scatter);
  return slopes;
}

Fit Posterior::as_fit(const Point& point, const std::vector<Column>& slopes) const {
  Fit fit{point.values, std::vector<bool>(priors_.size()), {}, 0, slopes};
  for (std::size_t i = 0; i < targets_.size(); ++i) {
    fit.errors.push_back(std::log(point.times[i] / targets_[i].seconds));
    for (Column& slope : fit.slopes) slope[i] /= point.times[i];
  }
  const double scatter = scatter_at(point);
  for (std::size_t j = 0; j < priors_.size(); ++j) {
    fit.slopes[j].resize(targets_.size() + priors_.size());
    fit.slopes[j][targets_.size() + j] = scatter / (priors_[j].width * point.values[j]);
  }
  return fit;
}

}  // namespace tryst
