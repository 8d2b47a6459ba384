#include "validate/fitting/rows/representatives.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <queue>

namespace tryst {
namespace {

/// Rows that lie so far apart tell nothing of each other.
constexpr double unlike_distance = 3;

/// To set a run up takes as long as so many messages.
constexpr std::int64_t setup_effort = 100;

double doublings_between(std::int64_t a, std::int64_t b) {
  return std::abs(std::log2(static_cast<double>(a + 1) / static_cast<double>(b + 1)));
}

/// Of two rows of one family. The effort for each rank tells algorithms apart, and short messages
/// have another protocol than long ones.
double distance_between(const Row& a, const Row& b) {
  const MeasuredCase& first = *a.measured;
  const MeasuredCase& second = *b.measured;
  constexpr std::int64_t cache_line = 64;
  const auto is_short = [](const Row& row) { return row.size <= 4_KiB; };
  return doublings_between(a.size.count() + cache_line, b.size.count() + cache_line) / 3 +
         doublings_between(first.ranks, second.ranks) / 3 +
         doublings_between(a.effort / first.ranks, b.effort / second.ranks) / 3 +
         (first.is_within_node() == second.is_within_node() ? 0 : 1) +
         (is_short(a) == is_short(b) ? 0 : 1);
}

/// A row, and the nearest one that has been taken.
struct Represented {
  const Row* row = nullptr;
  const Row* nearest = nullptr;
  double distance = unlike_distance;
};

using RowFamily = std::vector<Represented>;

/// How much nearer `row` would bring its family, for what it costs. The cost counts less than in
/// proportion, or cheap rows would leave no room for a dear one.
double worth_of(const Row& row, const RowFamily& family) {
  double gain = 0;
  for (const Represented& member : family)
    gain +=
        member.row->weight * std::max(member.distance - distance_between(*member.row, row), 0.0);
  return gain / std::pow(static_cast<double>(row.effort + setup_effort), 0.7);
}

void take_row(const Row& row, RowFamily& family) {
  for (Represented& member : family) {
    const double distance = distance_between(*member.row, row);
    if (distance < member.distance || member.row == &row) member = {member.row, &row, distance};
  }
}

}  // namespace

std::vector<Representative> representatives_of(const std::vector<const Row*>& rows,
                                               std::int64_t effort) {
  std::map<std::string_view, RowFamily> families;
  for (const Row* row : rows) families[row->family].push_back({row});
  // A row's worth only falls as others are taken, so an old figure is a bound.
  std::priority_queue<std::pair<double, const Row*>> offers;
  for (const Row* row : rows) offers.emplace(worth_of(*row, families.at(row->family)), row);
  std::int64_t spent = 0;
  while (!offers.empty()) {
    const Row* row = offers.top().second;
    offers.pop();
    if (spent > 0 && spent + row->effort + setup_effort > effort) continue;
    RowFamily& family = families.at(row->family);
    if (const double worth = worth_of(*row, family);
        !offers.empty() && worth < offers.top().first) {
      offers.emplace(worth, row);
      continue;
    }
    spent += row->effort + setup_effort;
    take_row(*row, family);
  }

  std::map<const Row*, double> weights;
  for (const auto& [name, family] : families) {
    for (const Represented& member : family) {
      if (member.nearest != nullptr)
        weights[member.nearest] += member.row->weight * (1 - member.distance / unlike_distance);
    }
  }
  std::vector<Representative> taken;
  taken.reserve(weights.size());
  for (const auto& [row, weight] : weights) taken.push_back({row, weight});
  return taken;
}

}  // namespace tryst
