#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "workload/rank.hpp"

namespace tryst::skeleton {

inline constexpr int most_axes = 4;

/// A place in a grid, or a step from one place to another.
using Offset = std::array<Rank, most_axes>;

/// A bit for each axis.
using Axes = std::uint32_t;

constexpr bool has_axis(Axes axes, int axis) { return (axes >> axis & 1) != 0; }

Offset opposite(Offset offset);

/// The axes along which `offset` moves.
Axes axes_of(const Offset& offset);

/// Evenly spaced ranks, such as a row or a column. Every rank lies on one line of each form.
struct Line {
  Rank stride = 1;
  Rank size = 1;

  Rank index_of(Rank rank) const { return rank / stride % size; }
  /// The rank at `index` on the line through `rank`.
  Rank member(Rank rank, Rank index) const { return rank + (index - index_of(rank)) * stride; }

  friend auto operator<=>(const Line&, const Line&) = default;
};

/// All the ranks of a run. The last axis varies fastest, so the other order is the reverse shape.
struct Grid {
  std::vector<Rank> extents;
  Axes periodic = 0;

  int axes() const { return static_cast<int>(extents.size()); }
  Axes all_axes() const { return (1U << axes()) - 1; }
  /// Those with more than one rank.
  Axes long_axes() const;
  Rank size() const { return size_along(all_axes()); }
  Rank size_along(Axes axes) const;

  Offset place_of(Rank rank) const;
  /// `no_peer` past an edge.
  Rank shifted(Rank rank, const Offset& offset) const;
  /// The shortest way. Half a turn of a periodic axis counts as forward.
  Offset offset_between(Rank from, Rank to) const;
  Offset shortest(Offset offset) const;
  /// How many ranks have a neighbour at `offset`.
  Rank ranks_with(const Offset& offset) const;

  /// The axes of the row, plane or other slice that these ranks fill, if they fill one.
  std::optional<Axes> slice_of(std::span<const Rank> members) const;
  std::optional<Axes> slice_of(const Line& line) const;
};

}  // namespace tryst::skeleton
