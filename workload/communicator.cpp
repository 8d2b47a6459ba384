#include "workload/communicator.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace tryst {

Communicator::Communicator(CommId id, std::vector<Rank> world_ranks,
                           std::vector<std::vector<GraphEdge>> edges)
    : id_(id),
      size_(static_cast<Rank>(world_ranks.size())),
      world_ranks_(std::move(world_ranks)),
      by_world_rank_(size_),
      edges_(std::move(edges)),
      sources_(edges_.size()) {
  std::iota(by_world_rank_.begin(), by_world_rank_.end(), 0);
  std::ranges::sort(by_world_rank_, {}, [&](Rank rank) { return world_ranks_[rank]; });
  for (Rank source = 0; std::cmp_less(source, edges_.size()); ++source) {
    for (const GraphEdge& edge : edges_[source]) sources_[edge.destination].push_back(source);
  }
}

std::span<const GraphEdge> Communicator::edges_from(Rank rank) const {
  if (edges_.empty()) return {};
  return edges_[rank];
}

std::span<const Rank> Communicator::sources_of(Rank rank) const {
  if (sources_.empty()) return {};
  return sources_[rank];
}

bool Communicator::contains(Rank world_rank) const {
  return world_ranks_.empty() ||
         std::ranges::binary_search(by_world_rank_, world_rank, {},
                                    [&](Rank rank) { return world_ranks_[rank]; });
}

Rank Communicator::find_member(Rank world_rank) const {
  return *std::ranges::lower_bound(by_world_rank_, world_rank, {},
                                   [&](Rank rank) { return world_ranks_[rank]; });
}

std::vector<CommId> Communicators::create(CommId parent, std::span<const Membership> memberships) {
  std::map<std::int32_t, std::vector<Rank>> by_color;
  for (Rank rank = 0; std::cmp_less(rank, memberships.size()); ++rank) {
    if (memberships[rank].color >= 0) by_color[memberships[rank].color].push_back(rank);
  }
  const bool is_graph =
      std::ranges::any_of(memberships, [](const Membership& m) { return !m.edges.empty(); });

  std::vector<CommId> joined(memberships.size(), CommId::none);
  for (auto& [color, members] : by_color) {
    std::ranges::stable_sort(members, {}, [&](Rank rank) { return memberships[rank].key; });
    std::vector<Rank> world_ranks;
    std::vector<std::vector<GraphEdge>> edges;
    for (const Rank rank : members) {
      world_ranks.push_back((*this)[parent].to_world(rank));
      if (is_graph) edges.push_back(memberships[rank].edges);
    }
    const CommId id = add(std::move(world_ranks), std::move(edges));
    for (const Rank rank : members) joined[rank] = id;
  }
  return joined;
}

CommId Communicators::add(std::vector<Rank> members, std::vector<std::vector<GraphEdge>> edges) {
  const auto id = static_cast<CommId>(count_++);
  std::vector<Communicator>& segment = segments_[std::bit_width(count_) - 1];
  if (segment.empty()) segment.reserve(count_);
  segment.emplace_back(id, std::move(members), std::move(edges));
  return id;
}

std::vector<Rank> members_of(const Communicator& comm) {
  std::vector<Rank> members(comm.size());
  for (Rank rank = 0; rank < comm.size(); ++rank) members[rank] = comm.to_world(rank);
  return members;
}

}  // namespace tryst
