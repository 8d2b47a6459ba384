#include "study/diagnosis/features.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "mapping/metrics.hpp"
#include "study/summary.hpp"

namespace tryst {
namespace {

double amount_of(Bytes bytes) { return static_cast<double>(bytes.count()); }

double mean_of_largest(std::vector<double> values, std::size_t count) {
  std::ranges::sort(values, std::greater());
  values.resize(count);
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(count);
}

}  // namespace

NetworkFeatures features_of(const Scenario& scenario, const TrafficMatrix& traffic,
                            const Placement& placement) {
  const Topology& topology = *scenario.topology;
  const IdleNetwork idle(topology, scenario.machine.network);
  const std::vector<Demand> demands = demands_of(traffic, placement);
  const SteadyState state(topology, idle.config(), demands, scenario.request.seed);

  FlatMap<double> backlog_on;
  std::vector<double> link_times;
  double busiest_nic = 0;
  double byte_seconds = 0;
  for (const auto& [link, bytes] : state.loads()) {
    const double seconds = backlog_on[link] = (bytes / idle.bandwidth(link)).seconds();
    byte_seconds += amount_of(bytes) * seconds;
    if (topology.joins_switches(link)) {
      link_times.push_back(seconds);
    } else {
      busiest_nic = std::max(busiest_nic, seconds);
    }
  }

  double worst_stalls = 0;
  int longest_route = 0;
  Route route;
  for (const auto& [source, destination, bytes] : demands) {
    if (source.node == destination.node) continue;
    topology.route_nics(idle.nic(source), idle.nic(destination), route);
    double stalls = 0;
    for (const LinkId link : route) stalls += backlog_on[link];
    worst_stalls = std::max(worst_stalls, stalls);
    longest_route = std::max(longest_route, topology.hops(source.node, destination.node));
  }

  const double network_bytes = amount_of(bytes_between_nodes(traffic, placement));
  return {amount_of(hop_bytes(traffic, placement, topology)),
          mean_of_largest(link_times, 1),
          mean_of_largest(link_times, (nodes_used(placement) + 9) / 10),
          busiest_nic,
          byte_seconds / std::max(network_bytes, 1.0),
          worst_stalls,
          network_bytes,
          static_cast<double>(longest_route)};
}

}  // namespace tryst
