#include "validate/fitting/rows/sampling.hpp"

#include <algorithm>
#include <tuple>

namespace tryst {
namespace {

/// The affordable members, each as far as can be from those before it.
std::vector<std::size_t> spread_order(const std::vector<std::int64_t>& efforts, std::int64_t most) {
  std::vector<std::size_t> members;
  for (std::size_t i = 0; i < efforts.size(); ++i) {
    if (efforts[i] <= most) members.push_back(i);
  }
  std::vector<std::size_t> order;
  std::vector<std::size_t> distances(members.size(), members.size());
  while (order.size() < members.size()) {
    const std::size_t next = std::ranges::max_element(distances) - distances.begin();
    order.push_back(members[next]);
    for (std::size_t i = 0; i < members.size(); ++i)
      distances[i] = std::min(distances[i], std::max(i, next) - std::min(i, next));
  }
  return order;
}

struct Offer {
  bool is_optional = false;
  std::int64_t price = 0;
  std::size_t series = 0;
  std::size_t member = 0;
};

}  // namespace

std::vector<std::vector<std::size_t>> spread_sample(
    const std::vector<std::vector<std::int64_t>>& efforts, const SamplingLimits& limits) {
  std::vector<Offer> offers;
  for (std::size_t series = 0; series < efforts.size(); ++series) {
    std::size_t count = 0;
    for (const std::size_t member : spread_order(efforts[series], limits.each)) {
      // A series' second member tells less than its first, and so on.
      ++count;
      const auto price = efforts[series][member] * static_cast<std::int64_t>(count * count);
      offers.push_back({count > limits.least, price, series, member});
    }
  }
  std::ranges::stable_sort(
      offers, {}, [](const Offer& offer) { return std::tie(offer.is_optional, offer.price); });

  std::vector<std::vector<std::size_t>> sample(efforts.size());
  std::int64_t spent = 0;
  for (const Offer& offer : offers) {
    const std::int64_t effort = efforts[offer.series][offer.member];
    if (offer.is_optional && spent + effort > limits.total) continue;
    if (offer.is_optional) spent += effort;
    sample[offer.series].push_back(offer.member);
  }
  for (std::vector<std::size_t>& members : sample) std::ranges::sort(members);
  return sample;
}

}  // namespace tryst
