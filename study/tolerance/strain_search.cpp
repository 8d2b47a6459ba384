#include "study/tolerance/strain_search.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

namespace tryst {
namespace {

using StrainSample = std::pair<const double, double>;

/// Where the line through two samples has that slowdown. It is not finite if the line is level.
double strain_on_line(const StrainSample& a, const StrainSample& b, double slowdown) {
  return a.first + (slowdown - a.second) * (b.first - a.first) / (b.second - a.second);
}

}  // namespace

double StrainSearch::sample(double strain) {
  if (const auto known = samples_.find(strain); known != samples_.end()) return known->second;
  const double slowdown = slowdown_(strain);
  return samples_[strain] = slowdown;
}

/// Strains further, until some sample is at least so slow.
bool StrainSearch::reach(double slowdown) {
  constexpr double longest_stride = 16;
  while (std::ranges::none_of(samples_, [&](const auto& s) { return s.second >= slowdown; })) {
    const StrainSample& last = *samples_.rbegin();
    if (last.first >= most_) return false;
    double next = first_;
    if (samples_.size() > 1) {
      const double ahead = strain_on_line(*std::next(samples_.rbegin()), last, slowdown);
      next = longest_stride * last.first;
      if (ahead > last.first) next = std::clamp(1.002 * ahead, 1.1 * last.first, next);
    }
    sample(std::min(next, most_));
  }
  return true;
}

std::optional<double> StrainSearch::limit(double slowdown) {
  constexpr double precision = 0.005;
  constexpr int most_trials = 24;
  if (!reach(slowdown)) return std::nullopt;
  for (int trial = 0;; ++trial) {
    const auto above =
        std::ranges::find_if(samples_, [&](const auto& s) { return s.second >= slowdown; });
    const StrainSample& low = *std::prev(above);
    const StrainSample& high = *above;
    const double between = strain_on_line(low, high, slowdown);
    if (std::min(high.second - slowdown, slowdown - low.second) <= precision * slowdown ||
        high.first - low.first <= precision * high.first || trial == most_trials) {
      return between;
    }
    // After a bend the chord falls short, and the line through the next two samples does not.
    double next = between;
    if (trial % 3 != 0) next = (low.first + high.first) / 2;
    if (const auto beyond = std::next(above); trial % 3 == 1 && beyond != samples_.end()) {
      const double back = strain_on_line(high, *beyond, slowdown);
      if (back > low.first && back < high.first) next = back;
    }
    sample(next);
  }
}

}  // namespace tryst
