#pragma once

#include <array>
#include <string_view>

#include "mapping/traffic.hpp"
#include "study/scenario.hpp"

namespace tryst {

struct FeatureName {
  std::string_view name;
  /// "B", "s" or "".
  std::string_view unit;
  std::string_view meaning;
};

inline constexpr auto network_features = std::to_array<FeatureName>({
    {"hop_bytes", "B", "bytes times hops"},
    {"heaviest_link", "s", "the busy time of the busiest link between switches"},
    {"busy_links", "s", "the same, averaged over the busiest links, one for every ten nodes"},
    {"injection_load", "s", "the busy time of the busiest NIC"},
    {"stalls", "s", "the backlog along the mean byte's route"},
    {"worst_stalls", "s", "the backlog along the worst route"},
    {"network_bytes", "B", "the bytes that leave their node"},
    {"longest_route", "", "the most hops of any pair"},
});

/// In the order of `network_features`.
using NetworkFeatures = std::array<double, network_features.size()>;

/// From the steady state, in which all the traffic is offered at once. Nothing is simulated.
NetworkFeatures features_of(const Scenario& scenario, const TrafficMatrix& traffic,
                            const Placement& placement);

}  // namespace tryst
