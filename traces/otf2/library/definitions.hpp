#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <otf2/otf2.h>

#include "workload/rank.hpp"

namespace tryst::trace::otf2 {

struct Region {
  std::string name;
  OTF2_RegionRole role = OTF2_REGION_ROLE_UNKNOWN;
};

struct Comm {
  /// World ranks. Empty for MPI_COMM_SELF.
  std::vector<Rank> members;
  /// Its events name their peers by world rank.
  bool has_world_peers = false;
};

/// What a replay needs of an archive's global definitions.
struct Definitions {
  double ticks_per_second = 0;
  /// Only those of MPI.
  std::map<OTF2_RegionRef, Region> regions;
  std::map<OTF2_CommRef, Comm> comms;
  std::optional<OTF2_CommRef> world;
  /// For each rank, its threads. The one that MPI knows is first.
  std::vector<std::vector<OTF2_LocationRef>> threads;
  /// How many records each thread has written.
  std::map<OTF2_LocationRef, std::uint64_t> records;
};

/// Throws an InputError with no location.
Definitions read_definitions(OTF2_Reader* reader);

}  // namespace tryst::trace::otf2
