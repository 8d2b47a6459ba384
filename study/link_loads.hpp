#pragma once

#include <cstdint>
#include <vector>

#include "study/scenario.hpp"
#include "topology/ids.hpp"

namespace tryst {

/// The links of one class that carry any traffic.
struct ClassLoad {
  LinkClass kind = LinkClass::local;
  std::int64_t links = 0;
  Bytes total;
  Bytes most;
};

/// Where a workload's bytes go if they all flow at once.
struct LinkLoads {
  /// Those busy longest first.
  std::vector<LinkLoad> busiest;
  std::vector<ClassLoad> classes;
  /// How long the busiest link takes over its bytes.
  Time bottleneck;
};

/// The steady state of the scenario's traffic matrix, with up to `count` of its links listed.
LinkLoads steady_link_loads(const Scenario& scenario, std::size_t count);

}  // namespace tryst
