#pragma once

#include <cstdint>
#include <vector>

#include "study/skeleton/ranks/token.hpp"

namespace tryst::skeleton {

/// One order of calls that holds those of every rank. The kth call of a token since the last
/// collective of the world is taken to be the same call on each rank that makes it.
struct CommonOrder {
  static constexpr std::int32_t nowhere = -1;

  /// Ranks whose calls have the same tokens.
  struct Cohort {
    std::vector<Rank> ranks;
    /// For each of their calls that has a token, its position in `tokens`.
    std::vector<std::int32_t> positions;
  };

  /// Positions in `Tokens::distinct`.
  std::vector<std::int32_t> tokens;
  std::vector<Cohort> cohorts;
};

CommonOrder common_order(const Tokens& tokens, const Grid& grid, const Shapes& shapes);

}  // namespace tryst::skeleton
