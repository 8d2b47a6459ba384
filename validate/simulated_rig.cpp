#include "validate/simulated_rig.hpp"

#include <algorithm>

#include "study/machine/checks.hpp"
#include "study/simulate.hpp"
#include "workload/watched.hpp"

namespace tryst {
namespace {

bool starts_threads(const Operation& operation) {
  return std::holds_alternative<op::Fork>(operation.call);
}

}  // namespace

Measurement SimulatedRig::measure(const Plan& plan, const WantedPlacement& wanted) {
  const Placement& placement = wanted.placement;
  Machine machine = machine_;
  if (std::ranges::max(placement, {}, &Seat::slot).slot >= machine.node.cores) machine.node = {};
  const auto topology = topology_of(machine, nodes_of(placement).back() + 1);

  Measurement measurement{.results = {.library = "the simulator"}, .placement = placement};
  for (const Seat seat : placement) {
    measurement.results.sites.push_back({.host = topology->node_name(seat.node), .cores = 0});
  }
  for (const Case& item : plan.cases) {
    std::vector<MatchLog> logs(item.wants_matches ? plan.ranks : 0);
    const Workload workload =
        watched(load_case(item), plan.ranks, [&](Rank rank, const Batch& batch) {
          has_seen_threads_ |= std::ranges::any_of(batch.operations, starts_threads);
          if (item.wants_matches) logs[rank].read(batch);
        });
    const JobResult job =
        simulate(workload, machine, *topology, placement, {.job = {.seed = plan.seed}}).job;

    CaseResult& result = measurement.results.cases.emplace_back();
    result.samples.push_back({.time = job.time});
    for (const MatchLog& log : logs) result.matches.push_back(log.matches());
    for (const std::string& warning : job.warnings) {
      if (std::ranges::count(measurement.warnings, warning) == 0)
        measurement.warnings.push_back(warning);
    }
  }
  return measurement;
}

}  // namespace tryst
