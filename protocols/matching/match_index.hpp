#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "protocols/matching/match_queue.hpp"
#include "sim/flat_map.hpp"

namespace tryst {

/// Finds the oldest match in a long MatchQueue in constant time, and its depth in logarithmic time.
///
/// An envelope's shape says which of source and tag are wildcards. For each shape of query seen,
/// the entries are chained by what is left of them when those fields are blanked.
class MatchIndex {
 public:
  /// The position of the oldest match, or no_id. Entries may have been appended since last time.
  std::uint32_t find(std::span<const MatchQueue::Entry> entries, const Envelope& query);
  /// After `find` of an exact query: a later position that may hold the same envelope, or no_id.
  std::uint32_t next_equal(std::uint32_t position) const { return by_shape_[0].next[position]; }

  void add_gap(std::uint32_t position);
  std::uint32_t gaps_before(std::uint32_t position) const;

 private:
  static constexpr unsigned shapes = 4;

  struct Chain {
    std::uint32_t head = no_id;
    std::uint32_t tail = no_id;
  };

  struct Chains {
    FlatMap<Chain> by_key;
    std::vector<std::uint32_t> next;
  };

  void catch_up(std::span<const MatchQueue::Entry> entries, unsigned query_shape);

  std::array<Chains, shapes> by_shape_;
  std::array<bool, shapes> has_entry_of_shape_{};
  /// A Fenwick tree over positions, whose size is a power of two.
  std::vector<std::uint32_t> gaps_{0};
};

}  // namespace tryst
