#pragma once

#include <span>
#include <vector>

#include "sim/units.hpp"

namespace tryst::trace {

struct Band {
  Time usual;
  /// A time above it is far outside the spread of the others.
  Time limit;
};

/// `times` is not empty.
Band band_of(std::vector<Time> times);

struct Spike {
  std::size_t index = 0;
  /// The median of the times around it.
  Time usual;
};

/// Among the times that the same code took in turn: those far above the spread of their neighbours,
/// unless several come in a row or at even intervals.
std::vector<Spike> find_spikes(std::span<const Time> times);

}  // namespace tryst::trace
