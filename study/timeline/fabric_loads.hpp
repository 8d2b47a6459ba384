#pragma once

#include <cstddef>
#include <vector>

#include "study/timeline/recorded_run.hpp"
#include "topology/ids.hpp"

namespace tryst {

/// A pair of ranks on different nodes, and the ways that its bytes take.
struct RoutedPair {
  struct Way {
    Route route;
    Bytes bytes;
  };

  TrafficMatrix::Entry traffic;
  /// Heaviest first.
  std::vector<Way> ways;
};

/// What a run put on the links, and who put it there.
struct FabricLoads {
  /// Those that carry anything, busy longest first.
  std::vector<LinkLoad> links;
  /// They are the network model's own counts. Otherwise they follow from the traffic and the
  /// routes.
  bool are_counted = false;

  /// In the order of the hottest link that each crosses. Where routes are not fixed, they are those
  /// of the steady state.
  std::vector<RoutedPair> pairs;
  std::size_t pairs_left_out = 0;
};

/// It keeps pairs until their routes have `most_route_links` together. The run needs its totals.
FabricLoads fabric_loads(const RecordedRun& run, std::size_t most_route_links);

}  // namespace tryst
