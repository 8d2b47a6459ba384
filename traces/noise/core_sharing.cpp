#include "traces/noise/core_sharing.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <string>
#include <utility>

namespace tryst::trace {
namespace {

/// Of values with weights. It is 1 if there are none.
double weighted_median(std::vector<std::pair<double, double>> values) {
  std::ranges::sort(values);
  double left =
      std::accumulate(values.begin(), values.end(), 0.0,
                      [](double sum, const auto& value) { return sum + value.second / 2; });
  for (const auto& [value, weight] : values) {
    left -= weight;
    if (left <= 0) return value;
  }
  return 1;
}

}  // namespace

CoreSharing::CoreSharing(const Trace& trace) {
  constexpr double most_slowdown = 2.5;
  std::map<std::string, std::uint32_t> by_host;
  for (const RankSurvey& rank : trace.ranks) {
    std::uint32_t& best = by_host.try_emplace(rank.header.host, rank.best_pace).first->second;
    best = std::min(best, rank.best_pace);
  }
  for (const RankSurvey& rank : trace.ranks) best_paces_.push_back(by_host[rank.header.host]);

  std::vector<std::pair<double, double>> ratios;
  for (Rank rank = 0; rank < trace.size(); ++rank) {
    if (trace.ranks[rank].best_pace == RankSurvey::no_pace) continue;
    for_each_series(trace, rank, [&](const Series& series) {
      if (const auto ratio = slowdown_in(rank, series)) ratios.push_back(*ratio);
    });
  }
  slowdown_ = std::clamp(weighted_median(std::move(ratios)), 1.0, most_slowdown);
}

std::optional<std::pair<double, double>> CoreSharing::slowdown_in(Rank rank,
                                                                  const Series& series) const {
  constexpr std::size_t fewest_of_each = 3;
  std::vector<Time> alone;
  std::vector<Time> shared;
  for (const Stretch& stretch : series.stretches) {
    if (stretch.pace == 0 || stretch.has_slept) continue;
    const double part = shared_part(rank, stretch);
    if (part == 0) alone.push_back(stretch.compute - stretch.interrupted);
    if (part == 1) shared.push_back(stretch.compute - stretch.interrupted);
  }
  const std::size_t pairs = std::min(alone.size(), shared.size());
  const double usual_s = pairs < fewest_of_each ? 0 : quantile(alone, 0.5).seconds();
  if (usual_s == 0) return std::nullopt;
  return std::pair(quantile(shared, 0.5).seconds() / usual_s, static_cast<double>(pairs) * usual_s);
}

double CoreSharing::shared_part(Rank rank, const Stretch& stretch) const {
  // As multiples of the best pace, which varies a little even on a core of its own.
  constexpr double slowest_alone = 1.13;
  constexpr double quickest_shared = 1.3;
  const double pace = static_cast<double>(stretch.pace) / best_paces_[rank];
  return std::clamp((pace - slowest_alone) / (quickest_shared - slowest_alone), 0.0, 1.0);
}

Time CoreSharing::own_time(Rank rank, const Stretch& stretch) const {
  if (stretch.has_slept) return stretch.compute;
  return (stretch.compute - stretch.interrupted)
      .scaled(1 / (1 + shared_part(rank, stretch) * (slowdown_ - 1)));
}

}  // namespace tryst::trace
