#include "study/mapping/remap.hpp"

#include "study/traffic_workload.hpp"

namespace tryst {
namespace {

FinishTimes timing_of(const RunResult& result) {
  FinishTimes timing{.last_finish = result.job.time};
  for (const RankResult& rank : result.job.ranks) {
    timing.mean_finish += rank.finish / std::ssize(result.job.ranks);
  }
  return timing;
}

MappingFigures figures_of(const Scenario& scenario, const TrafficMatrix& traffic, bool timed) {
  const Topology& topology = *scenario.topology;
  const NetworkConfig& network = scenario.machine.network;
  MappingFigures figures{
      .between_nodes = bytes_between_nodes(traffic, scenario.placement),
      .hop_bytes = hop_bytes(traffic, scenario.placement, topology),
      .heaviest_link = heaviest_link(
          bytes_per_link(traffic, scenario.placement, topology, network, scenario.request.seed),
          link_weights(topology, network))};
  for (const TrafficMatrix::Entry& entry : traffic.entries) figures.bytes += entry.bytes;
  if (timed) figures.timing = timing_of(simulate(scenario));
  return figures;
}

bool is_worse(const MappingFigures& a, const MappingFigures& b, Objective objective) {
  if (objective == Objective::time) return a.timing->last_finish > b.timing->last_finish;
  if (objective == Objective::hop_bytes) return a.hop_bytes > b.hop_bytes;
  return a.heaviest_link.value_or(HeaviestLink()).load >
         b.heaviest_link.value_or(HeaviestLink()).load;
}

Rerouting reroute(Scenario scenario, const TrafficMatrix& traffic, const RemapOptions& options) {
  const Topology& topology = *scenario.topology;
  NetworkConfig& network = scenario.machine.network;
  Rerouting rerouting{propose_reroutes(demands_of(traffic, scenario.placement), topology, network,
                                       options.reroutes, options.extra_hops)};
  Bytes detours;
  for (const auto& [route, bytes, relieved] : rerouting.routes) {
    network.pinned_routes.push_back(route);
    detours += bytes * (std::ssize(route.links) - topology.hops(route.source, route.destination));
  }
  rerouting.figures = figures_of(scenario, traffic, true);
  rerouting.figures.hop_bytes += detours;
  return rerouting;
}

void judge_trust(const Scenario& scenario, const CallMix& calls, RemapResult& result) {
  const MappingFigures& given = result.before;
  const MessageWays open = ways_open_to(scenario.placement);
  const MessageWays taken{open.within_nodes && given.bytes > given.between_nodes,
                          given.between_nodes > 0_B};
  const auto kinds = matrix_of(scenario.workload)
                         ? std::vector{std::string(call_kind::point_to_point)}
                         : calls.main_kinds();
  // The search tries whatever the nodes allow.
  result.trust = trust_in(scenario.machine, work_of(scenario, kinds, open));
  result.warnings = scenario.workload.warnings;
  if (const auto warning = unmeasured_way_warning(scenario.machine, taken))
    result.warnings.push_back(*warning);
}

}  // namespace

Allocation nodes_to_search(const Scenario& scenario) {
  if (scenario.request.allocation.empty()) return {nodes_of(scenario.placement)};
  const auto ranks = static_cast<Rank>(scenario.placement.size());
  return allocation_for(placement_request(scenario.request, ranks), *scenario.topology);
}

RemapResult remap(const Scenario& scenario, const Allocation& allocation,
                  const RemapOptions& options) {
  const bool timed = options.objective == Objective::time || options.reroutes > 0;
  const auto started = SearchClock::now();
  CallMix calls;
  TrafficMatrix traffic = traffic_of(scenario, options.limits.budget, &calls);
  RemapResult result{scenario.placement, figures_of(scenario, traffic, timed)};
  result.after = result.before;
  judge_trust(scenario, calls, result);

  MappingSearch search{traffic,
                       *scenario.topology,
                       scenario.machine.network,
                       {allocation.nodes, scenario.request.ranks_per_node},
                       options.objective,
                       options.limits};
  // Measuring will take as long again, and so may the last trial of the search and the rerouting.
  const int measurements_left = options.reroutes > 0 ? 3 : 2;
  if (search.limits.deadline)
    *search.limits.deadline -= (SearchClock::now() - started) * measurements_left;
  search.given_timing = result.before.timing.value_or(FinishTimes());
  search.simulate = [&](const Placement& placement) {
    return timing_of(simulate(scenario.workload, scenario.machine, *scenario.topology, placement,
                              {.job = {scenario.request.seed, scenario.request.limits}}));
  };

  Scenario remapped = scenario;
  remapped.placement = improve_mapping(search, scenario.placement);
  if (remapped.placement != scenario.placement) {
    // A collective's messages can depend on which ranks share a node.
    TrafficMatrix new_traffic = traffic_of(remapped, options.limits.budget);
    const MappingFigures figures = figures_of(remapped, new_traffic, timed);
    if (!is_worse(figures, result.before, options.objective)) {
      result.placement = remapped.placement;
      result.after = figures;
      traffic = std::move(new_traffic);
    }
  }
  remapped.placement = result.placement;
  if (options.reroutes > 0) result.rerouting = reroute(remapped, traffic, options);
  return result;
}

}  // namespace tryst
