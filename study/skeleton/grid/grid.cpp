#include "study/skeleton/grid/grid.hpp"

#include <algorithm>
#include <cstdlib>

namespace tryst::skeleton {
namespace {

Rank wrapped(Rank place, Rank extent) { return (place % extent + extent) % extent; }

}  // namespace

Offset opposite(Offset offset) {
  for (Rank& step : offset) step = -step;
  return offset;
}

Axes axes_of(const Offset& offset) {
  Axes axes = 0;
  for (int axis = 0; axis < most_axes; ++axis) {
    if (offset[axis] != 0) axes |= 1U << axis;
  }
  return axes;
}

Axes Grid::long_axes() const { return axes_of(place_of(size() - 1)); }

Rank Grid::size_along(Axes axes) const {
  Rank size = 1;
  for (int axis = 0; axis < this->axes(); ++axis) {
    if (has_axis(axes, axis)) size *= extents[axis];
  }
  return size;
}

Offset Grid::place_of(Rank rank) const {
  Offset place{};
  for (int axis = axes(); axis-- > 0; rank /= extents[axis]) place[axis] = rank % extents[axis];
  return place;
}

Rank Grid::shifted(Rank rank, const Offset& offset) const {
  const Offset here = place_of(rank);
  Rank there = 0;
  for (int axis = 0; axis < axes(); ++axis) {
    const Rank moved = here[axis] + offset[axis];
    const Rank place = wrapped(moved, extents[axis]);
    if (place != moved && !has_axis(periodic, axis)) return no_peer;
    there = there * extents[axis] + place;
  }
  return there;
}

Offset Grid::offset_between(Rank from, Rank to) const {
  const Offset start = place_of(from);
  Offset offset = place_of(to);
  for (int axis = 0; axis < axes(); ++axis) offset[axis] -= start[axis];
  return shortest(offset);
}

Offset Grid::shortest(Offset offset) const {
  for (int axis = 0; axis < axes(); ++axis) {
    if (!has_axis(periodic, axis)) continue;
    offset[axis] = wrapped(offset[axis], extents[axis]);
    if (2 * offset[axis] > extents[axis]) offset[axis] -= extents[axis];
  }
  return offset;
}

Rank Grid::ranks_with(const Offset& offset) const {
  Rank ranks = 1;
  for (int axis = 0; axis < axes(); ++axis) {
    ranks *= std::max(extents[axis] - (has_axis(periodic, axis) ? 0 : std::abs(offset[axis])), 0);
  }
  return ranks;
}

std::optional<Axes> Grid::slice_of(std::span<const Rank> members) const {
  Axes varying = 0;
  for (const Rank member : members) varying |= axes_of(offset_between(members.front(), member));
  if (size_along(varying) != std::ssize(members)) return std::nullopt;
  return varying;
}

std::optional<Axes> Grid::slice_of(const Line& line) const {
  std::vector<Rank> members(line.size);
  for (Rank index = 0; index < line.size; ++index) members[index] = line.member(0, index);
  return slice_of(members);
}

}  // namespace tryst::skeleton
