#include "study/skeleton/grid/peer.hpp"

#include <numeric>

namespace tryst::skeleton {

Rank Peer::of(Rank rank, const Grid& grid) const {
  switch (rule) {
    case Rule::none:
      break;
    case Rule::offset:
      return grid.shifted(rank, offset);
    case Rule::first:
      return 0;
    case Rule::last:
      return grid.size() - 1;
    case Rule::mirror:
      return grid.size() - 1 - rank;
    case Rule::transposed:
      if (grid.axes() != 2 || grid.extents[0] != grid.extents[1]) break;
      return rank % grid.extents[0] * grid.extents[0] + rank / grid.extents[0];
  }
  return no_peer;
}

bool Guard::admits(Rank rank, const Grid& grid) const {
  if (admits_all()) return true;
  const Offset place = grid.place_of(rank);
  const auto passes = [&] {
    switch (test) {
      case Test::even_rank:
        return rank % 2 == 0;
      case Test::even_place:
        return place[axis] % 2 == 0;
      case Test::even_sum:
        return std::reduce(place.begin(), place.end()) % 2 == 0;
      case Test::low_face:
        return place[axis] == 0;
      case Test::high_face:
        return place[axis] == grid.extents[axis] - 1;
      default:
        return rank == 0;
    }
  };
  return passes() != is_negated;
}

std::vector<Guard> guards_of(const Grid& grid) {
  using enum Guard::Test;
  std::vector<Guard> guards{{}};
  for (const Guard::Test test : {root, even_place, even_rank, even_sum, low_face, high_face}) {
    const bool has_an_axis = test == even_place || test == low_face || test == high_face;
    for (int axis = 0; axis < (has_an_axis ? grid.axes() : 1); ++axis) {
      guards.push_back({test, axis, false});
      guards.push_back({test, axis, true});
    }
  }
  return guards;
}

}  // namespace tryst::skeleton
