#include "traces/chakra/groups.hpp"

#include <algorithm>
#include <set>

namespace tryst::chakra {

Groups::Groups(const std::vector<Graph>& graphs) {
  std::map<std::string, std::set<std::size_t>> members;
  for (std::size_t graph = 0; graph < graphs.size(); ++graph) {
    for (const Node& node : graphs[graph].nodes) {
      if (node.kind == Node::Kind::collective) members[node.group].insert(graph);
      if (node.kind == Node::Kind::send || node.kind == Node::Kind::recv) members[of_messages];
    }
  }
  // A collective that names no group is of all ranks, and peers are numbered among all.
  for (auto& [name, ranks] : members) {
    if (!name.empty() && name != of_messages) continue;
    for (std::size_t graph = 0; graph < graphs.size(); ++graph) ranks.insert(graph);
  }

  bool is_world_taken = false;
  std::int32_t color = 0;
  for (const auto& entry : members) {
    const std::set<std::size_t>& ranks = entry.second;
    if (ranks.size() == graphs.size() && !std::exchange(is_world_taken, true)) continue;
    auto round = std::ranges::find_if(rounds_, [&](const auto& joined) {
      return std::ranges::none_of(ranks, [&](std::size_t rank) { return joined.contains(rank); });
    });
    if (round == rounds_.end()) round = rounds_.emplace(round);
    for (const std::size_t rank : ranks) (*round)[rank] = {entry.first, color};
    ++color;
  }
}

const std::pair<std::string, std::int32_t>* Groups::joined(std::size_t round,
                                                           std::size_t graph) const {
  const auto found = rounds_[round].find(graph);
  return found == rounds_[round].end() ? nullptr : &found->second;
}

}  // namespace tryst::chakra
