#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "sim/units.hpp"
#include "topology/fabric.hpp"

// The [network] section of a machine file. Each key is explained once, in the parameter table of
// machine/.
namespace tryst {

enum class NetworkModel : std::uint8_t { latency, flow, packet };
enum class RoutingKind : std::uint8_t { minimal, valiant, adaptive };

/// The way that all traffic from one node to another takes, whatever the routing.
struct PinnedRoute {
  NodeId source = 0;
  NodeId destination = 0;
  /// From the source's switch to the destination's, without the injection and ejection links.
  Route links;
};

class Congestion;
class Routing;
class Topology;

struct NetworkConfig {
  NetworkModel model = NetworkModel::flow;
  RoutingKind routing = RoutingKind::minimal;
  Time latency;
  Time hop_latency;
  Rate link_bandwidth;
  /// As `link_bandwidth` unless set.
  std::optional<Rate> global_bandwidth;
  Rate injection_bandwidth;
  /// Multiplies the rates of the links that have their own. It has no key.
  double own_rate_factor = 1;
  /// From the [nic] section.
  Time gap;

  double flow_tolerance = 0.005;

  Bytes packet_size = 4_KiB;
  Bytes packet_header;
  Bytes buffer_size = Bytes::max();
  bool congestion_control = false;
  Bytes congestion_threshold = 32_KiB;

  std::vector<PinnedRoute> pinned_routes;
  /// If set, it takes the place of adaptive routing's own rule.
  std::function<std::unique_ptr<Routing>(const Topology&, Random, Congestion&)> own_routing;
};

/// A link's own rate if it has one, and otherwise that of its class.
inline Rate bandwidth_of(const Link& link, const NetworkConfig& config) {
  if (link.bandwidth) return Rate(link.bandwidth->bytes_per_second() * config.own_rate_factor);
  if (link.kind == LinkClass::local) return config.link_bandwidth;
  if (link.kind == LinkClass::global)
    return config.global_bandwidth.value_or(config.link_bandwidth);
  return config.injection_bandwidth;
}

}  // namespace tryst
