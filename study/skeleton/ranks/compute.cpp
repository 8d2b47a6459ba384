#include "study/skeleton/ranks/compute.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace tryst::skeleton {
namespace {

/// Calls `visit(places, seconds)` for each stretch of a rank's compute. It belongs before one of
/// `places`, which are several if the rank did without some calls.
void for_each_stretch(Rank rank, const Sequence& sequence, const Run& run,
                      const std::vector<std::int32_t>& items, const auto& visit) {
  const auto is_call = [&](std::int32_t item) {
    return sequence.items[item].token.shape != Shapes::pause;
  };
  std::vector<std::int32_t> places;
  std::int32_t next = 0;
  double seconds = 0;
  for (std::size_t i = 0; i < items.size(); ++i) {
    seconds += run.ranks[rank][i].compute;
    if (items[i] < next) continue;
    for (places.clear(); next <= items[i]; ++next) {
      if (sequence.items[next].guard.admits(rank, sequence.grid)) places.push_back(next);
    }
    if (!std::ranges::all_of(places, is_call)) std::erase_if(places, is_call);
    visit(places, std::exchange(seconds, 0));
  }
}

/// By item and rank. A rank that skips calls is taken to compute where the others do.
std::vector<std::vector<float>> compute_table(const Sequence& sequence, const Run& run,
                                              std::span<const std::vector<std::int32_t>> items) {
  std::vector<double> usual(sequence.items.size());
  std::vector<Rank> counts(usual.size());
  for (Rank rank = 0; rank < run.size(); ++rank) {
    for_each_stretch(rank, sequence, run, items[rank], [&](const auto& places, double seconds) {
      const std::int32_t item = places.front();
      if (places.size() == 1) usual[item] += (seconds - usual[item]) / ++counts[item];
    });
  }
  std::vector table(usual.size(), std::vector<float>(run.size()));
  for (Rank rank = 0; rank < run.size(); ++rank) {
    for_each_stretch(rank, sequence, run, items[rank], [&](const auto& places, double seconds) {
      // Where no rank has shown the usual time, it may well be this one.
      const auto misfit = [&](std::int32_t item) {
        return counts[item] > 0 ? std::abs(usual[item] - seconds) : seconds / 2;
      };
      table[std::ranges::min(places, {}, misfit)][rank] = static_cast<float>(seconds);
    });
  }
  return table;
}

/// Sets the mean. What rank 0 does far beyond the others is taken out of `seconds`.
void separate_root(Item& item, std::vector<float>& seconds, const Grid& grid) {
  constexpr double times_the_others = 3;
  Rank ranks = 0;
  for (Rank rank = 0; rank < grid.size(); ++rank) ranks += item.guard.admits(rank, grid) ? 1 : 0;
  const double others = std::reduce(seconds.begin() + 1, seconds.end(), 0.0);
  const float longest = *std::max_element(seconds.begin() + 1, seconds.end());
  if (ranks > 1 && seconds.front() > times_the_others * longest) {
    item.work.root_extra = seconds.front() - others / (ranks - 1);
    seconds.front() = static_cast<float>(others / (ranks - 1));
  }
  item.work.mean = (others + seconds.front()) / ranks;
}

/// The median of the rank's compute against the mean, in which long stretches count for more.
double load_of(Rank rank, const Sequence& sequence, const std::vector<std::vector<float>>& table) {
  std::vector<std::pair<double, double>> ratios;
  double half = 0;
  for (std::size_t i = 0; i < table.size(); ++i) {
    const double mean = sequence.items[i].work.mean;
    if (mean == 0 || !sequence.items[i].guard.admits(rank, sequence.grid)) continue;
    ratios.emplace_back(table[i][rank] / mean, mean);
    half += mean / 2;
  }
  std::ranges::sort(ratios);
  for (const auto& [ratio, weight] : ratios) {
    half -= weight;
    if (half <= 0) return ratio;
  }
  return 1;
}

}  // namespace

void measure_compute(Sequence& sequence, const Run& run,
                     std::span<const std::vector<std::int32_t>> items) {
  std::vector<std::vector<float>> table = compute_table(sequence, run, items);
  for (std::size_t i = 0; i < table.size(); ++i) {
    separate_root(sequence.items[i], table[i], sequence.grid);
  }

  std::vector<double>& loads = sequence.loads;
  for (Rank rank = 0; rank < run.size(); ++rank) loads.push_back(load_of(rank, sequence, table));
  const double mean_load = std::reduce(loads.begin(), loads.end()) / run.size();
  for (double& load : loads) load = mean_load > 0 ? load / mean_load : 1;

  for (std::size_t i = 0; i < table.size(); ++i) {
    Work& work = sequence.items[i].work;
    Rank ranks = 0;
    for (Rank rank = 0; rank < run.size(); ++rank) {
      if (!sequence.items[i].guard.admits(rank, sequence.grid)) continue;
      work.variance += std::pow(table[i][rank] - work.mean * loads[rank], 2);
      ++ranks;
    }
    work.variance /= std::max(ranks - 1, 1);
  }
}

}  // namespace tryst::skeleton
