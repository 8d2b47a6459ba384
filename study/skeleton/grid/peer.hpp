#pragma once

#include <cstdint>
#include <vector>

#include "study/skeleton/grid/grid.hpp"

namespace tryst::skeleton {

/// Names a rank's peer in a way that holds for every rank, on a grid of any size.
struct Peer {
  enum class Rule : std::uint8_t {
    none,
    offset,
    first,       ///< rank 0
    last,        ///< rank n - 1
    mirror,      ///< rank n - 1 - r
    transposed,  ///< across the diagonal of a square grid
  };

  Rule rule = Rule::none;
  Offset offset{};

  static Peer at(const Offset& offset) { return {Rule::offset, offset}; }
  bool is_offset() const { return rule == Rule::offset; }
  /// `no_peer` if `rank` has none.
  Rank of(Rank rank, const Grid& grid) const;

  friend auto operator<=>(const Peer&, const Peer&) = default;
};

/// The rules other than offsets.
inline constexpr std::array distant_rules{Peer::Rule::first, Peer::Rule::last, Peer::Rule::mirror,
                                          Peer::Rule::transposed};

/// Tells which ranks make a call.
struct Guard {
  enum class Test : std::uint8_t {
    everyone,
    root,
    even_rank,
    even_place,  ///< along `axis`
    even_sum,    ///< of the coordinates, as on a chessboard
    low_face,    ///< of `axis`
    high_face,
  };

  Test test = Test::everyone;
  int axis = 0;
  bool is_negated = false;

  bool admits(Rank rank, const Grid& grid) const;
  bool admits_all() const { return test == Test::everyone; }

  friend auto operator<=>(const Guard&, const Guard&) = default;
};

/// Every guard, the plainest first.
std::vector<Guard> guards_of(const Grid& grid);

}  // namespace tryst::skeleton
