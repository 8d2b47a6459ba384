#pragma once

#include <algorithm>
#include <limits>
#include <string_view>
#include <vector>

#include "workload/collective_call.hpp"

namespace tryst {

/// An algorithm that libraries use by default, with the sizes for which some of them do. Outside
/// those it would explain a few rows only by chance, and then scale wrongly.
struct LikelyAlgorithm {
  /// As in a selection table. Empty is the choice of the library's own table.
  std::string_view label;
  Bytes least;
  Bytes most = Bytes::max();
  Rank most_ranks = std::numeric_limits<Rank>::max();
  /// For an algorithm of two levels: that among the nodes, if not the table's.
  std::string_view among_nodes;
  /// Of all ranks' blocks together.
  Bytes most_total = Bytes::max();

  bool suits(Bytes size, Rank ranks) const {
    return least <= size && size <= std::min(most, most_total / ranks) && ranks <= most_ranks;
  }
};

/// The first is the table's own choice.
std::vector<LikelyAlgorithm> likely_algorithms(CollectiveKind kind);

}  // namespace tryst
