#include "mapping/search/reshape.hpp"

#include <numeric>

namespace tryst::mapper {
namespace {

/// The same box with each axis split into its prime factors, in a random order.
Box::Numbers factors_of(const Box::Numbers& shape, Random& random) {
  constexpr std::size_t most_splits = 8;
  Box::Numbers factors;
  for (std::int64_t extent : shape) {
    const std::size_t first = factors.size();
    for (std::int64_t factor = 2; factor * factor <= extent; ++factor) {
      while (extent % factor == 0 && extent > factor && factors.size() < most_splits) {
        factors.push_back(factor);
        extent /= factor;
      }
    }
    factors.push_back(extent);
    random.shuffle(std::span(factors).subspan(first));
  }
  return factors;
}

}  // namespace

Assignment reshape_at_random(Assignment assignment, const Box::Numbers& shape, Random& random) {
  // Exchanging or tilting the factors of the axes gives tilings and interleavings too.
  Box box(random.below(4) == 0 ? shape : factors_of(shape, random));
  const std::int64_t axes = std::ssize(box.shape());
  if (axes < 2) return assignment;
  const std::int64_t axis = random.below(axes);
  const std::int64_t other = (axis + 1 + random.below(axes - 1)) % axes;
  if (random.below(2) == 0) {
    box.tilt(axis, other, 1 + random.below(box.shape()[axis]));
  } else {
    Box::Numbers order(axes);
    std::iota(order.begin(), order.end(), 0);
    std::swap(order[axis], order[other]);
    box.transpose(order);
  }
  const std::vector<std::int32_t> moved = box.contents();
  for (std::int32_t& site : assignment) site = moved[site];
  return assignment;
}

}  // namespace tryst::mapper
