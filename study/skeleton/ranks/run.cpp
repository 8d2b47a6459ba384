#include "study/skeleton/ranks/run.hpp"

#include "study/skeleton/grid/peer.hpp"

namespace tryst::skeleton {
namespace {

using Pairs = std::set<std::pair<Rank, Rank>>;

/// Traffic to one rank or across the middle needs no grid, and would suggest a false one.
void drop_distant_pairs(Pairs& pairs, Rank ranks) {
  constexpr Rank fewest_ranks = 9;
  if (ranks < fewest_ranks || std::ssize(pairs) > std::int64_t{2} * ranks) return;
  const Grid line{{ranks}};
  for (const Peer::Rule rule : distant_rules) {
    const auto follows = [&](const std::pair<Rank, Rank>& pair) {
      return Peer{rule}.of(pair.first, line) == pair.second;
    };
    if (std::ranges::count_if(pairs, follows) >= ranks - 1) std::erase_if(pairs, follows);
  }
}

/// A rank's destinations at each shape, without those that it seldom sends to.
std::set<std::pair<ShapeId, Rank>> steady_peers(const std::vector<Call>& calls,
                                                const Shapes& shapes) {
  constexpr std::int64_t seldom = 5;
  std::set<std::pair<ShapeId, Rank>> peers;
  std::map<Rank, std::int64_t> messages;
  std::int64_t most = 0;
  for (const Call& call : calls) {
    if (call.to == no_peer || !shapes[call.shape].has_target()) continue;
    peers.emplace(call.shape, call.to);
    most = std::max(most, ++messages[call.to]);
  }
  std::erase_if(peers, [&](const auto& peer) { return seldom * messages[peer.second] < most; });
  return peers;
}

}  // namespace

GridEvidence evidence_in(const Run& run, const Shapes& shapes) {
  // A stencil of depth two with its corners has 124.
  constexpr std::int64_t most_neighbours = 128;
  constexpr std::int64_t with_corners = 26;

  GridEvidence evidence{.ranks = run.size(), .names_null_peers = run.names_null_peers};
  std::map<ShapeId, Pairs> by_shape;
  for (Rank rank = 0; rank < run.size(); ++rank) {
    for (const auto& [shape, peer] : steady_peers(run.ranks[rank], shapes)) {
      if (peer != rank) by_shape[shape].emplace(rank, peer);
    }
  }
  // A site that sends nearly everywhere would hide the neighbours of the others.
  const std::int64_t most = std::clamp<std::int64_t>(run.size() / 2, with_corners, most_neighbours);
  for (auto& [shape, pairs] : by_shape) {
    drop_distant_pairs(pairs, run.size());
    if (std::ssize(pairs) <= most * run.size()) evidence.pairs.merge(pairs);
  }
  for (const auto& [comm, members] : run.members) {
    if (!run.nodes.contains(comm)) evidence.groups.insert(members);
  }
  for (const std::vector<Line>& lines : run.lines) {
    evidence.lines.insert(lines.begin(), lines.end());
  }
  return evidence;
}

}  // namespace tryst::skeleton
