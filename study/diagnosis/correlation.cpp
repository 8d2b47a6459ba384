#include "study/diagnosis/correlation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace tryst {
namespace {

/// Twice each value's rank, counted from the middle.
std::vector<double> centred_ranks(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  std::vector<double> ranks;
  for (const double value : values) {
    const auto tied = std::ranges::equal_range(sorted, value);
    ranks.push_back(
        static_cast<double>((tied.begin() - sorted.begin()) - (sorted.end() - tied.end())));
  }
  return ranks;
}

double dot_product(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

std::optional<double> rank_correlation(std::span<const double> a, std::span<const double> b) {
  const std::vector<double> x = centred_ranks(a);
  const std::vector<double> y = centred_ranks(b);
  const double scale = std::sqrt(dot_product(x, x) * dot_product(y, y));
  return scale > 0 ? std::optional(dot_product(x, y) / scale) : std::nullopt;
}

}  // namespace tryst
