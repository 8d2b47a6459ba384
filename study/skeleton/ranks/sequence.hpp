#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "study/skeleton/ranks/token.hpp"

namespace tryst::skeleton {

/// A stretch of compute, over all the ranks. Stretches add up as if they were independent.
struct Work {
  /// In seconds.
  double mean = 0;
  /// From rank to rank, apart from each rank's lasting load.
  double variance = 0;
  /// What rank 0 does besides, such as reading a file.
  double root_extra = 0;

  Work& operator+=(const Work& other) {
    mean += other.mean;
    variance += other.variance;
    root_extra += other.root_extra;
    return *this;
  }
  friend Work operator*(const Work& work, double factor) {
    return {work.mean * factor, work.variance * factor, work.root_extra * factor};
  }
};

/// A call that the ranks make together.
struct Item {
  Token token;
  Guard guard;
  /// As in Regular.
  std::uint64_t surplus = 0;
  /// Means over the ranks, as in Call. A wait has the bytes of its requests.
  double bytes = 0;
  double pass_compute = 0;
  /// Before the call.
  Work work;
};

/// Calls that send, and their bytes. A sweep is one call.
struct Volume {
  std::int64_t calls = 0;
  double bytes = 0;

  double share_of_calls(const Volume& all) const {
    return static_cast<double>(calls) / static_cast<double>(all.calls);
  }
  double share_of_bytes(const Volume& all) const { return all.bytes > 0 ? bytes / all.bytes : 0; }
};

/// A trace as one sequence of calls that stands for all its ranks.
struct Sequence {
  Grid grid;
  std::vector<Item> items;
  /// How much each rank computes, against the mean.
  std::vector<double> loads;
  Volume all;
  /// The traffic that has no structure, by site.
  std::map<std::string, Volume> left_out;
};

/// Leaves out the tokens that `is_known` refuses, with the rest of what has no structure. The
/// compute around such calls is kept.
Sequence merge_ranks(const Run& run, Tokens tokens, const Grid& grid, const Shapes& shapes,
                     const std::function<bool(const Token&)>& is_known);

}  // namespace tryst::skeleton
