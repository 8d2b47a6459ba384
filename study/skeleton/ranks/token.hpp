#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "study/skeleton/grid/peer.hpp"
#include "study/skeleton/ranks/run.hpp"

namespace tryst::skeleton {

/// A call with its peers as rules, so that it is the same for all the ranks that make it.
struct Token {
  /// In place of `axes`.
  static constexpr Axes within_node = 1U << 31;
  /// In place of a `lag` that is longer than `longest_lag`, or that has no end.
  static constexpr int until_the_end = -1;
  static constexpr int longest_lag = 32;

  ShapeId shape = 0;
  Peer to;
  Peer from;
  /// The slice of the grid that a collective is among. A sweep has one for each part.
  Axes axes = 0;
  /// Within the slice. -1 is its last rank.
  Rank root = 0;
  /// How many waits a request stays under way through, before the one that completes it.
  int lag = 0;

  Axes axes_of_part(std::size_t part) const {
    return axes >> (most_axes * part) & ((1U << most_axes) - 1);
  }
  /// It has no peers, or `rank` has one of them.
  bool applies_to(Rank rank, const Grid& grid) const;

  friend auto operator<=>(const Token&, const Token&) = default;
};

/// The token as a trace on `grid` would have it, where some offsets and slices come to the same.
Token as_seen_on(const Grid& grid, Token token, const Shapes& shapes);

/// The calls of a run as tokens.
struct Tokens {
  /// For a wait, and for a call whose peers follow no rule.
  static constexpr std::int32_t none = -1;

  std::vector<Token> distinct;
  /// For each call of each rank, a position in `distinct`.
  std::vector<std::vector<std::int32_t>> ranks;
};

/// A peer is an offset, unless one of `rules` holds for more ranks at that site.
Tokens tokenise(Run& run, const Grid& grid, const Shapes& shapes,
                const std::set<Peer::Rule>& rules);

}  // namespace tryst::skeleton
