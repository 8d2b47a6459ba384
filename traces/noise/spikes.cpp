#include "traces/noise/spikes.hpp"

#include <algorithm>

#include "traces/noise/stretches.hpp"

namespace tryst::trace {
namespace {

constexpr std::ptrdiff_t shortest_pattern = 4;

/// Whether it is one of several times in a row that are above `limit`.
bool is_in_plateau(std::span<const Time> times, std::size_t index, Time limit) {
  const auto is_low = [&](Time time) { return time <= limit; };
  const auto at = times.begin() + static_cast<std::ptrdiff_t>(index);
  return std::find_if(at, times.end(), is_low) -
             std::find_if(std::make_reverse_iterator(at), times.rend(), is_low).base() >=
         shortest_pattern;
}

std::vector<Spike> outliers_in(std::span<const Time> times) {
  constexpr std::size_t block = 32;
  std::vector<Spike> outliers;
  for (std::size_t first = 0; first < times.size(); first += block) {
    const std::size_t end = std::min(first + block, times.size());
    const std::size_t from = first - std::min(first, block / 2);
    const auto window = times.subspan(from, std::min(end + block / 2, times.size()) - from);
    const auto [usual, limit] = band_of({window.begin(), window.end()});
    for (std::size_t i = first; i < end; ++i) {
      if (times[i] > limit && !is_in_plateau(times, i, limit)) outliers.push_back({i, usual});
    }
  }
  return outliers;
}

/// Whether others of its size come at even intervals with it: three more, or two if the series has
/// room for no more.
bool recurs(std::span<const Time> times, std::span<const Spike> outliers, const Spike& spike) {
  constexpr std::ptrdiff_t most_strides = 8;
  const Time excess = times[spike.index] - spike.usual;
  const auto is_alike = [&](std::ptrdiff_t index) {
    const auto other =
        std::ranges::lower_bound(outliers, static_cast<std::size_t>(index), {}, &Spike::index);
    if (other == outliers.end() || std::cmp_not_equal(other->index, index)) return false;
    const Time its_excess = times[other->index] - other->usual;
    return its_excess * 3 >= excess * 2 && its_excess * 2 <= excess * 3;
  };
  const auto at = static_cast<std::ptrdiff_t>(spike.index);
  const std::ptrdiff_t own = &spike - outliers.data();
  const std::ptrdiff_t last = std::min(own + most_strides, std::ssize(outliers) - 1);
  for (std::ptrdiff_t other = std::max<std::ptrdiff_t>(own - most_strides, 0); other <= last;
       ++other) {
    const std::ptrdiff_t stride = std::abs(static_cast<std::ptrdiff_t>(outliers[other].index) - at);
    if (stride < 2) continue;
    std::ptrdiff_t before = at - stride;
    std::ptrdiff_t after = at + stride;
    const auto count = [&] { return (after - before) / stride - 1; };
    while (count() < shortest_pattern && before >= 0 && is_alike(before)) before -= stride;
    while (count() < shortest_pattern && is_alike(after)) after += stride;
    const bool fills_series = before <= 0 && after >= std::ssize(times);
    if (count() >= shortest_pattern - (fills_series ? 1 : 0)) return true;
  }
  return false;
}

}  // namespace

Band band_of(std::vector<Time> times) {
  std::ranges::sort(times);
  const Time low = times[times.size() / 4];
  const Time usual = times[times.size() / 2];
  const Time high = times[(3 * times.size() - 1) / 4];
  return {usual, high + std::max({(high - low) * 3, usual / 5, Stretch::shortest_noticed})};
}

std::vector<Spike> find_spikes(std::span<const Time> times) {
  constexpr std::size_t fewest_times = 8;
  if (times.size() < fewest_times) return {};
  const std::vector<Spike> outliers = outliers_in(times);
  std::vector<Spike> spikes;
  for (const Spike& spike : outliers) {
    if (!recurs(times, outliers, spike)) spikes.push_back(spike);
  }
  return spikes;
}

}  // namespace tryst::trace
