#include "tests/protocols/rig.hpp"

#include <fmt/format.h>

#include "network/models/models.hpp"

namespace tryst {

JobResult Rig::run(const Workload& workload) const {
  std::vector<Locality> localities;
  localities.reserve(ranks);
  for (Rank rank = 0; rank < ranks; ++rank) {
    localities.push_back({rank / ranks_per_node, rank % ranks_per_node});
  }
  const auto nodes = make_topology(topology, localities.back().node + 1);
  Simulation simulation(lookahead_of(*nodes, network, *this),
                        parallelism_of(workload, options, localities));
  const auto model = make_network(*nodes, network, simulation, options.seed);
  Job job(workload, localities, *this, collectives, *model, simulation, options);
  simulation.run();
  return job.finish();
}

std::vector<double> Rig::finishes(const std::string& script) const {
  std::vector<double> times;
  for (const RankResult& rank : run(script).ranks) {
    times.push_back(static_cast<double>(rank.finish.count()) / 1e6);
  }
  return times;
}

std::string by_rank(const std::vector<std::string>& pieces) {
  std::string script;
  for (std::size_t rank = 0; rank < pieces.size(); ++rank) {
    script += fmt::format("if rank == {} then {} end\n", rank, pieces[rank]);
  }
  return script;
}

}  // namespace tryst
