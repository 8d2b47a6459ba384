#pragma once

#include <cstdint>

#include "collectives/shapes/fold.hpp"

namespace tryst::coll {

/// Rounds among the ranks that a fold leaves. In each, a rank and its partner split the blocks that
/// they both hold, until every rank holds one.
struct Butterfly {
  enum class Order : std::uint8_t { nearest_first, farthest_first };

  /// The round that leaves a rank with `width` blocks.
  struct Round {
    /// From this rank's index to the partner's.
    Rank distance = 0;
    Extent kept;
    Extent given;
  };

  Fold fold;
  /// One for each rank that stays.
  Blocks blocks;
  Place data;
  Order order = Order::nearest_first;
  bool sends_empty_blocks = true;

  /// The block that ends on the rank at `index`, and also the reverse.
  Rank block_of(Rank index) const;
  Round round(Rank index, Rank width) const;
};

/// Leaves each block, reduced, on one rank.
Schedule reduce_by_halving(Butterfly butterfly, Rank index, Place inbox);

/// Undoes the halving, so that every rank has every block.
Schedule spread_by_doubling(Butterfly butterfly, Rank index);

}  // namespace tryst::coll
