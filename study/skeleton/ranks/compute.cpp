#include "study/skeleton/ranks/compute.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tryst::skeleton {
namespace {

/// A stretch of one rank's compute. It belongs before one of the items from `first` to `last`: those
/// before the last are calls that the rank did without.
struct Stretch {
  std::int32_t first = 0;
  std::int32_t last = 0;
  double seconds = 0;
};

std::vector<Stretch> stretches_of(Rank rank, const Sequence& sequence, const Run& run,
                                  const std::vector<std::int32_t>& items) {
  std::vector<Stretch> stretches;
  Stretch next;
  for (std::size_t i = 0; i < items.size(); ++i) {
    next.seconds += run.ranks[rank][i].compute;
    if (items[i] < next.first) continue;
    next.last = items[i];
    while (next.first < next.last && !sequence.items[next.first].guard.admits(rank, sequence.grid)) {
      ++next.first;
    }
    stretches.push_back(next);
    next = {next.last + 1};
  }
  return stretches;
}

/// By item and rank. A rank that skips calls is taken to compute where the others do.
std::vector<std::vector<float>> compute_table(const Sequence& sequence, const Run& run,
                                              std::span<const std::vector<std::int32_t>> items) {
  std::vector<double> usual(sequence.items.size());
  std::vector<Rank> counts(usual.size());
  for (Rank rank = 0; rank < run.size(); ++rank) {
    for (const auto& [first, last, seconds] : stretches_of(rank, sequence, run, items[rank])) {
      if (first == last) usual[last] += (seconds - usual[last]) / ++counts[last];
    }
  }
  std::vector table(usual.size(), std::vector<float>(run.size()));
  for (Rank rank = 0; rank < run.size(); ++rank) {
    for (const auto& [first, last, seconds] : stretches_of(rank, sequence, run, items[rank])) {
      std::int32_t best = last;
      for (std::int32_t item = first; item < last; ++item) {
        if (usual[item] > usual[best] && sequence.items[item].guard.admits(rank, sequence.grid)) {
          best = item;
        }
      }
      table[best][rank] = static_cast<float>(seconds);
    }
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
