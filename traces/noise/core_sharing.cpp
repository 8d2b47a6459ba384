#include "traces/noise/core_sharing.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <span>
#include <string>
#include <utility>

namespace tryst::trace {
namespace {

/// Without the highest and the lowest tenth, and at least one of each.
double trimmed_mean(std::vector<double> values) {
  std::ranges::sort(values);
  const std::size_t trimmed = (values.size() + 9) / 10;
  const auto kept = std::span(values).subspan(trimmed, values.size() - 2 * trimmed);
  return std::reduce(kept.begin(), kept.end()) / static_cast<double>(kept.size());
}

/// The seconds that the same code took on a core of its own, and on a shared one.
struct SameCode {
  std::vector<double> alone;
  std::vector<double> shared;
  double shared_parts = 0;

  void add(const Stretch& stretch, double shared_part) {
    if (stretch.pace == 0 || stretch.has_slept) return;
    const double seconds = (stretch.compute - stretch.interrupted).seconds();
    if (shared_part == 0) alone.push_back(seconds);
    if (shared_part < 0.5) return;
    shared.push_back(seconds);
    shared_parts += shared_part;
  }
};

/// A geometric mean, in which code counts by its time and by how sure its ratio is.
class MeanSlowdown {
 public:
  void add(const SameCode& code, std::size_t fewest_of_each) {
    if (std::min(code.alone.size(), code.shared.size()) < fewest_of_each) return;
    const double usual = trimmed_mean(code.alone);
    if (usual == 0) return;
    const auto alone = static_cast<double>(code.alone.size());
    const auto shared = static_cast<double>(code.shared.size());
    const double slowdown =
        1 + (trimmed_mean(code.shared) / usual - 1) * shared / code.shared_parts;
    const double weight = usual * alone * shared / (alone + shared);
    logarithms_ += weight * std::log(std::clamp(slowdown, 1 / most, most));
    weights_ += weight;
  }

  double value() const { return logarithms_ > 0 ? std::exp(logarithms_ / weights_) : 1; }

 private:
  static constexpr double most = 2.5;

  double logarithms_ = 0;
  double weights_ = 0;
};

}  // namespace

CoreSharing::CoreSharing(const Trace& trace) {
  constexpr std::size_t fewest_steps = 3;
  constexpr std::size_t fewest_ranks = 8;
  std::map<std::string, std::uint32_t> by_host;
  for (const RankSurvey& rank : trace.ranks) {
    std::uint32_t& best = by_host.try_emplace(rank.header.host, rank.best_pace).first->second;
    best = std::min(best, rank.best_pace);
  }
  for (const RankSurvey& rank : trace.ranks) best_paces_.push_back(by_host[rank.header.host]);

  MeanSlowdown mean;
  // Code that a rank runs too seldom to show both speeds is compared between the ranks.
  std::map<Occasion, SameCode> seldom;
  for (Rank rank = 0; rank < trace.size(); ++rank) {
    if (trace.ranks[rank].best_pace == RankSurvey::no_pace) continue;
    for_each_series(trace, rank, [&](const Series& series) {
      SameCode own;
      std::int64_t count = series.first;
      for (const Stretch& stretch : series.stretches) {
        SameCode& code = series.is_short() ? seldom[{series.kind, count++}] : own;
        code.add(stretch, shared_part(rank, stretch));
      }
      mean.add(own, fewest_steps);
    });
  }
  for (const auto& [occasion, code] : seldom) mean.add(code, fewest_ranks);
  slowdown_ = mean.value();
}

double CoreSharing::shared_part(Rank rank, const Stretch& stretch) const {
  // As multiples of the best pace, which varies a little even on a core of its own.
  constexpr double slowest_alone = 1.15;
  constexpr double quickest_shared = 1.55;
  const double pace = static_cast<double>(stretch.pace) / best_paces_[rank];
  return std::clamp((pace - slowest_alone) / (quickest_shared - slowest_alone), 0.0, 1.0);
}

Time CoreSharing::own_time(Rank rank, const Stretch& stretch) const {
  if (stretch.has_slept) return stretch.compute;
  return (stretch.compute - stretch.interrupted)
      .scaled(1 / (1 + shared_part(rank, stretch) * (slowdown_ - 1)));
}

}  // namespace tryst::trace
