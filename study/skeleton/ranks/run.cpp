#include "study/skeleton/ranks/run.hpp"

#include "study/skeleton/grid/peer.hpp"

namespace tryst::skeleton {
namespace {

using Pairs = std::set<std::pair<Rank, Rank>>;

/// Traffic to one rank or across the middle needs no grid, and would suggest a false one.
void drop_distant_pairs(Pairs& pairs, Rank ranks) {
  constexpr Rank fewest_ranks = 9;
  if (ranks < fewest_ranks || std::ssize(pairs) > 2 * ranks) return;
  const Grid line{{ranks}};
  for (const Peer::Rule rule : distant_rules) {
    const auto follows = [&](const std::pair<Rank, Rank>& pair) {
      return Peer{rule}.of(pair.first, line) == pair.second;
    };
    if (std::ranges::count_if(pairs, follows) >= ranks - 1) std::erase_if(pairs, follows);
  }
}

}  // namespace

GridEvidence evidence_in(const Run& run, const Shapes& shapes) {
  // A stencil of depth two with its corners has 124.
  constexpr std::int64_t most_neighbours = 128;
  constexpr std::int64_t with_corners = 26;

  GridEvidence evidence{.ranks = run.size(), .names_null_peers = run.names_null_peers};
  std::map<ShapeId, Pairs> by_shape;
  for (Rank rank = 0; rank < run.size(); ++rank) {
    for (const Call& call : run.ranks[rank]) {
      const Shape& shape = shapes[call.shape];
      if (call.to == no_peer || call.to == rank) continue;
      if (shape.sends() || shape.kind == Shape::Kind::access) {
        by_shape[call.shape].emplace(rank, call.to);
      }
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
