#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <otf2/otf2.h>

#include "workload/call_stack.hpp"
#include "workload/rank.hpp"

namespace tryst::trace::otf2 {

inline constexpr std::string_view own_creator = "Tryst";

struct Region {
  std::string name;
  OTF2_RegionRole role = OTF2_REGION_ROLE_UNKNOWN;
};

/// A region of the program's own.
struct Function {
  Frame frame;
  bool is_named_by_user = false;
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
  std::map<OTF2_RegionRef, Function> functions;
  std::map<OTF2_CommRef, Comm> comms;
  std::optional<OTF2_CommRef> world;
  /// For each rank, its threads. The one that MPI knows is first.
  std::vector<std::vector<OTF2_LocationRef>> threads;
  /// How many records each thread has written.
  std::map<OTF2_LocationRef, std::uint64_t> records;
  /// Tryst wrote it, so its times are no measurements.
  bool is_own = false;
};

/// Throws an InputError with no location.
Definitions read_definitions(OTF2_Reader* reader);

}  // namespace tryst::trace::otf2
