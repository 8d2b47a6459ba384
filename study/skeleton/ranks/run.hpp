#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "study/skeleton/grid/grid_search.hpp"
#include "study/skeleton/ranks/shape.hpp"
#include "workload/communicator.hpp"

namespace tryst::skeleton {

/// One call of one rank. Peers are ranks of the world.
struct Call {
  static constexpr std::int32_t no_wait = -1;

  ShapeId shape = 0;
  /// Also a root, or the target of an access.
  Rank to = no_peer;
  Rank from = no_peer;
  /// Of a collective.
  CommId comm = CommId::world;
  /// A rank numbers its waits. A wait has its own number, and a request that of its wait.
  std::int32_t wait = no_wait;
  /// Of a sweep: the position of its lines in `Run::lines`.
  std::int32_t lines = 0;
  /// Its place among like calls means nothing, as that of a receive from any source.
  bool has_any_order = false;
  /// As the pattern's call takes it. Of a sweep, the size of its largest messages.
  double bytes = 0;
  /// All that it hands to MPI to send.
  double bytes_sent = 0;
  /// In seconds: before the call, and in each pass of a sweep.
  double compute = 0;
  double pass_compute = 0;
};

/// The calls of one trace.
struct Run {
  std::vector<std::vector<Call>> ranks;
  /// The members of the communicators that collectives use, apart from the world.
  std::map<CommId, std::vector<Rank>> members;
  /// Those of them that hold the ranks of a node.
  std::set<CommId> nodes;
  /// For each part of a sweep, the line that it goes along.
  std::vector<std::vector<Line>> lines;
  bool names_null_peers = false;

  Rank size() const { return static_cast<Rank>(ranks.size()); }
};

/// Puts each run of calls that may have any order in the order of `key(peer)`, so that all ranks
/// and steps are alike. The compute stays where it is.
void sort_by_peer(std::vector<Call>& calls, const auto& key) {
  const auto key_of = [&](const Call& call) { return key(std::max(call.to, call.from)); };
  for (auto first = calls.begin(); first != calls.end();) {
    const auto last = std::find_if(first + 1, calls.end(), [&](const Call& call) {
      return !first->has_any_order || !call.has_any_order || call.shape != first->shape;
    });
    if (last - first > 1) {
      std::vector<Call> sorted(first, last);
      std::ranges::stable_sort(sorted, {}, key_of);
      for (Call& call : sorted) {
        call.compute = first->compute;
        *first++ = call;
      }
    }
    first = last;
  }
}

GridEvidence evidence_in(const Run& run, const Shapes& shapes);

}  // namespace tryst::skeleton
