#include "collectives/shapes/graph.hpp"

namespace tryst::coll {

std::vector<IncomingEdge> edges_to(const Communicator& comm, Rank rank) {
  std::vector<IncomingEdge> incoming;
  Bytes output_start;
  for (const Rank source : comm.sources_of(rank)) {
    if (!incoming.empty() && incoming.back().source == source) continue;
    Bytes input_start;
    for (const GraphEdge& edge : comm.edges_from(source)) {
      if (edge.destination == rank) {
        incoming.push_back({source, &edge, input_start, output_start});
        output_start += edge.bytes;
      }
      input_start += edge.bytes;
    }
  }
  return incoming;
}

}  // namespace tryst::coll
