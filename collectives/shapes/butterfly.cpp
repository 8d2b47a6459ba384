#include "collectives/shapes/butterfly.hpp"

namespace tryst::coll {

Rank Butterfly::block_of(Rank index) const {
  if (order == Order::farthest_first) return index;
  Rank mirrored = 0;
  for (Rank bit = 1; bit < fold.size(); bit *= 2) mirrored = 2 * mirrored + index / bit % 2;
  return mirrored;
}

Butterfly::Round Butterfly::round(Rank index, Rank width) const {
  const Rank first = block_of(index) / width * width;
  return {.distance = order == Order::farthest_first ? width : fold.size() / (2 * width),
          .kept = blocks.range(first, width),
          .given = blocks.range(first ^ width, width)};
}

Schedule reduce_by_halving(Butterfly butterfly, Rank index, Place inbox) {
  Stage stage = stage_for(3);
  for (Rank width = butterfly.fold.size() / 2; width > 0; width /= 2) {
    const Butterfly::Round round = butterfly.round(index, width);
    const Rank peer = butterfly.fold.rank_at(index ^ round.distance);
    if (butterfly.sends_empty_blocks || round.kept.size > 0_B) {
      stage.recv(peer, inbox, round.kept.size);
    }
    if (butterfly.sends_empty_blocks || round.given.size > 0_B) {
      stage.send(peer, butterfly.data + round.given.start, round.given.size);
    }
    co_yield stage;
    stage.reduce(inbox, butterfly.data + round.kept.start, round.kept.size);
  }
  co_yield stage;
}

Schedule spread_by_doubling(Butterfly butterfly, Rank index) {
  Stage stage = stage_for(2);
  for (Rank width = 1; width < butterfly.fold.size(); width *= 2) {
    const Butterfly::Round round = butterfly.round(index, width);
    const Rank peer = butterfly.fold.rank_at(index ^ round.distance);
    stage.recv(peer, butterfly.data + round.given.start, round.given.size);
    stage.send(peer, butterfly.data + round.kept.start, round.kept.size);
    co_yield stage;
  }
}

}  // namespace tryst::coll
