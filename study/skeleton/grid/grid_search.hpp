#pragma once

#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "study/skeleton/grid/grid.hpp"

// A trace does not record the program's grid. It is taken to be the one on which the traffic has
// the shortest description.
namespace tryst::skeleton {

/// What one trace tells of its grid.
struct GridEvidence {
  Rank ranks = 1;
  /// Senders and their receivers.
  std::set<std::pair<Rank, Rank>> pairs;
  /// Ranks that act together, as in a communicator.
  std::set<std::vector<Rank>> groups;
  std::set<Line> lines;
  bool names_null_peers = false;
};

/// Gives a grid for any number of ranks.
struct GridRule {
  /// An axis has a fixed extent, or else one of the balanced factors of what those leave.
  struct Axis {
    Rank fixed = 0;
    /// From 0, which is the largest.
    int factor = 0;
  };

  std::vector<Axis> axes;

  Axes growing_axes() const;
  std::optional<std::vector<Rank>> extents_for(Rank ranks) const;
};

struct Grids {
  /// For each trace. All have the same axes, and most follow the rule.
  std::vector<Grid> grids;
  GridRule rule;
};

/// The last trace is the largest, and decides the axes.
Grids find_grids(std::span<const GridEvidence> traces);

}  // namespace tryst::skeleton
