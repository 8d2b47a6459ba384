#include "workload/factors.hpp"

#include <algorithm>
#include <cstdint>
#include <span>

namespace tryst {
namespace {

std::vector<Rank> divisors_of(Rank number) {
  std::vector<Rank> divisors;
  for (Rank divisor = 1; divisor <= number / divisor; ++divisor) {
    if (number % divisor != 0) continue;
    divisors.push_back(divisor);
    if (divisor != number / divisor) divisors.push_back(number / divisor);
  }
  std::ranges::sort(divisors);
  return divisors;
}

bool power_reaches(std::int64_t base, std::size_t exponent, std::int64_t target) {
  std::int64_t power = 1;
  for (; exponent > 0 && power < target; --exponent) power *= base;
  return power >= target;
}

/// Tries the smallest first factor first, so the first solution is the best.
bool factorise(Rank product, std::span<const Rank> candidates, std::span<Rank> factors) {
  if (factors.empty()) return product == 1;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const Rank first = candidates[i];
    if (product % first != 0 || !power_reaches(first, factors.size(), product)) continue;
    factors.front() = first;
    if (factorise(product / first, candidates.first(i + 1), factors.subspan(1))) return true;
  }
  return false;
}

}  // namespace

std::vector<Rank> balanced_factors(Rank product, int count) {
  std::vector<Rank> factors(count);
  factorise(product, divisors_of(product), factors);
  return factors;
}

}  // namespace tryst
