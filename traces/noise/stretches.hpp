#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "traces/model/trace.hpp"

namespace tryst::trace {

/// The compute before one event, with the event's fields of the same names.
struct Stretch {
  /// A shorter one is taken as it is.
  static constexpr Time shortest_noticed = 5_us;

  std::int64_t position = 0;
  Time compute;
  Time interrupted;
  std::uint32_t pace = 0;
  bool has_slept = false;
};

Stretch stretch_of(const Event& event, std::int64_t position);

/// Stretches of one rank that lie between the same two calls, and so run the same code.
struct Series {
  /// The same on all ranks.
  std::uint64_t kind = 0;
  /// How many of the kind came before these.
  std::int64_t first = 0;
  std::vector<Stretch> stretches;

  /// It has too few to tell what is usual.
  bool is_short() const { return stretches.size() < 8; }
};

/// A kind of stretch, and the count of it on a rank so far.
using Occasion = std::pair<std::uint64_t, std::int64_t>;

/// Gives a long series in pieces, and none that has only short stretches.
void for_each_series(const Trace& trace, Rank rank, const std::function<void(const Series&)>& take);

/// `times` is not empty.
Time quantile(std::vector<Time> times, double fraction);

}  // namespace tryst::trace
