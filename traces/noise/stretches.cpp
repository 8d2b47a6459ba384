#include "traces/noise/stretches.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "sim/random.hpp"

namespace tryst::trace {
namespace {

std::uint64_t place_of_call(const Event& event) {
  if (event.site != 0) return event.site;
  const Rank peer = event.kind == Event::Kind::collective ? 0 : event.peer;
  return std::hash<std::string_view>()(event.function) + mix_bits(peer);
}

}  // namespace

Stretch stretch_of(const Event& event, std::int64_t position) {
  const bool is_noticed = event.compute >= Stretch::shortest_noticed;
  if (!is_noticed) return {position, event.compute};
  return {position, event.compute, std::min(event.interrupted, event.compute), event.pace,
          event.has_slept};
}

void for_each_series(const Trace& trace, Rank rank,
                     const std::function<void(const Series&)>& take) {
  constexpr std::size_t longest_piece = 2048;
  const auto give = [&](Series& series) {
    const auto is_noticed = [](const Stretch& s) { return s.compute >= Stretch::shortest_noticed; };
    if (std::ranges::any_of(series.stretches, is_noticed)) take(series);
    series.first += std::ssize(series.stretches);
    series.stretches.clear();
  };
  std::unordered_map<std::uint64_t, Series> all;
  std::uint64_t before = 0;
  RankReader reader(trace.ranks[rank].file);
  for (Event event; reader.next(event);) {
    if (event.continues) continue;
    const std::uint64_t place = place_of_call(event);
    const std::uint64_t kind = mix_bits(std::exchange(before, place)) + place;
    Series& series = all.try_emplace(kind, kind).first->second;
    if (series.stretches.size() == longest_piece) give(series);
    series.stretches.push_back(stretch_of(event, reader.position()));
  }
  for (auto& [kind, series] : all) give(series);
}

Time quantile(std::vector<Time> times, double fraction) {
  const auto nth =
      times.begin() + static_cast<std::ptrdiff_t>(fraction * static_cast<double>(times.size()));
  std::ranges::nth_element(times, nth);
  return *nth;
}

}  // namespace tryst::trace
