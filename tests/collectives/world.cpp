#include "tests/collectives/world.hpp"

#include <numeric>

namespace tryst {

Volume total_of(const Traffic& traffic) {
  Volume total;
  for (const auto& [pair, volume] : traffic) {
    total.messages += volume.messages;
    total.bytes += volume.bytes;
  }
  return total;
}

std::vector<Locality> in_blocks(Rank ranks, Rank per_node) {
  std::vector<Locality> localities(ranks);
  for (Rank rank = 0; rank < ranks; ++rank) localities[rank] = {rank / per_node, rank % per_node};
  return localities;
}

void TestWorld::connect(std::vector<std::vector<GraphEdge>> edges) {
  std::vector<Rank> ranks(localities.size());
  std::iota(ranks.begin(), ranks.end(), 0);
  comm = Communicator(CommId{1}, std::move(ranks), std::move(edges));
}

Traffic TestWorld::traffic(const Calls& calls) {
  Traffic traffic;
  for (Rank rank = 0; rank < comm.size(); ++rank) {
    Schedule schedule = planner.plan(calls[rank], comm, rank);
    while (const Stage* stage = schedule.next()) {
      for (const Step& step : stage->steps) {
        if (step.kind != Step::Kind::send) continue;
        Volume& volume = traffic[{rank, step.peer}];
        ++volume.messages;
        volume.bytes += step.bytes.count();
      }
    }
  }
  return traffic;
}

AlgorithmChoice TestWorld::choice(const CollectiveCall& call) {
  planner.plan(call, comm, 0);
  AlgorithmChoice last;
  for (const AlgorithmChoice& choice : planner.choices()) {
    if (choice.kind == call.kind) last = choice;
  }
  return last;
}

}  // namespace tryst
