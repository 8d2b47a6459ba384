#include "study/sweep/interval.hpp"

#include <algorithm>
#include <cmath>

#include <boost/math/distributions/students_t.hpp>

namespace tryst {

MeanInterval mean_interval(std::span<const double> samples) {
  const auto count = static_cast<double>(samples.size());
  const auto [least, most] = std::ranges::minmax(samples);
  // Summing from the least keeps the mean of equal samples exact.
  double excess = 0;
  for (const double sample : samples) excess += sample - least;
  MeanInterval interval{.mean = least + excess / count, .least = least, .most = most};
  if (samples.size() < 2) return interval;

  double squares = 0;
  for (const double sample : samples) squares += std::pow(sample - interval.mean, 2);
  // Long doubles differ between processors, and Valgrind's stop the program before `main`.
  using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  const double t =
      quantile(boost::math::students_t_distribution<double, InDoubles>(count - 1), 0.975);
  interval.margin = t * std::sqrt(squares / (count - 1) / count);
  return interval;
}

}  // namespace tryst
