#pragma once

#include <optional>
#include <vector>

#include <otf2/otf2.h>

#include "traces/format/event.hpp"

// OTF2 does not hold a collective's arguments, but what each rank would send and receive in all if
// it dealt with every other directly.
namespace tryst::trace::otf2 {

struct Volume {
  Bytes sent;
  Bytes received;
};

std::optional<CollectiveKind> kind_of(OTF2_CollectiveOp operation);
OTF2_CollectiveOp operation_of(CollectiveKind kind);

Volume volume_of(const CollectiveCall& call, Rank rank, Rank ranks);

/// Recovers one call's arguments from the volumes of all its ranks.
class VolumeSolver {
 public:
  void add(const Event& call, Volume volume, Rank rank, Rank ranks);

  /// Fills in the sizes. Those of an alltoallv are estimates, in proportion to the volumes.
  void solve(Event& call, Rank rank, Rank ranks) const;

 private:
  Bytes size_;
  /// For each rank, where they have sizes of their own.
  std::vector<Volume> own_;
};

}  // namespace tryst::trace::otf2
