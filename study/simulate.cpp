#include "study/simulate.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "machine/binding.hpp"
#include "machine/checks.hpp"
#include "machine/settings.hpp"
#include "network/models/models.hpp"
#include "sim/cancellation.hpp"
#include "sim/text.hpp"
#include "study/job_protocols.hpp"

namespace tryst {
namespace {

void append(std::vector<std::string>& list, const std::vector<std::string>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

}  // namespace

std::vector<Locality> localities_of(const Placement& placement, const Machine& machine) {
  const std::int32_t fullest = std::ranges::max(placement, {}, &Seat::slot).slot + 1;
  check_node(machine, fullest);
  const std::vector<Core> cores = bound_cores(machine, fullest);
  std::vector<Locality> localities;
  localities.reserve(placement.size());
  for (const auto [node, slot] : placement)
    localities.push_back({node, slot, cores[slot].socket, cores[slot].numa, cores[slot].cache});
  return localities;
}

JobOptions with_hops(JobOptions options, const Topology& topology, const Placement& placement) {
  options.hops = [&topology, &placement](Rank from, Rank to) {
    return topology.hops(placement[from].node, placement[to].node);
  };
  return options;
}

RunResult simulate(const Workload& workload, const Machine& machine, const Placement& placement,
                   const RunOptions& options) {
  check_rank_count(std::ssize(placement), options.job.limits);
  const auto topology = topology_of(machine, std::ranges::max(placement, {}, &Seat::node).node + 1);
  return simulate(workload, machine, *topology, placement, options);
}

RunResult simulate(const Workload& workload, const Machine& machine, const Topology& topology,
                   const Placement& placement, const RunOptions& options) {
  const auto ranks = static_cast<Rank>(placement.size());
  check_rank_count(ranks, options.job.limits);
  if (workload.ranks && *workload.ranks != ranks) {
    throw InputError({workload.file}, fmt::format("it has {}, but the placement has {}",
                                                  counted(*workload.ranks, "rank"), ranks));
  }
  const NodeId last_node = std::ranges::max(placement, {}, &Seat::node).node;
  if (last_node >= topology.node_count()) {
    throw InputError(fmt::format("the placement uses node {}, but the machine has {}", last_node,
                                 counted(topology.node_count(), "node")));
  }

  const std::vector<Locality> localities = localities_of(placement, machine);
  Simulation simulation(lookahead_of(topology, machine.network, machine.protocols),
                        parallelism_of(workload, options.job, localities));
  const auto network = located({machine.name}, [&] {
    return make_network(topology, machine.network, simulation, options.job.seed);
  });
  const ProtocolConfig protocols = protocols_for(machine, placement);
  Job job(workload, localities, protocols, machine.collectives, *network, simulation,
          with_hops(options.job, topology, placement));
  simulation.run([&] {
    stop_if_cancelled();
    if (!options.on_progress) return;
    options.on_progress({simulation.now(), simulation.events_run(), job.ranks_finished(), ranks});
  });

  RunResult result{job.finish(), network->busiest_links(options.links_reported), job.algorithms()};
  append(result.job.warnings, network->warnings());
  append(result.job.warnings, ignored_options(result.algorithms));
  append(result.job.warnings, workload.warnings);
  append(result.job.warnings, unread_settings(machine));
  append(result.job.warnings, missing_settings(machine));
  return result;
}

}  // namespace tryst
