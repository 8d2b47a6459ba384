#include "mapping/search/grouping.hpp"

#include <algorithm>
#include <queue>
#include <utility>

namespace tryst::mapper {
namespace {

class Pairing {
 public:
  explicit Pairing(const TrafficGraph& graph)
      : graph_(graph), pairs_{std::vector(graph.ranks(), single)}, attached_(graph.ranks()) {}

  Grouping run() {
    // The quietest rank is at a corner, if the traffic has any.
    waiting_.push(graph_.quietest());
    for (std::int32_t rank = 0; rank < graph_.ranks(); waiting_.push(rank++)) drain();
    drain();
    std::int32_t left_over = single;
    for (std::int32_t rank = 0; rank < graph_.ranks(); ++rank) {
      if (!is_single(rank)) continue;
      left_over = left_over == single ? pairs_.groups++ : single;
      pairs_.group_of[rank] = pairs_.groups - 1;
    }
    return std::move(pairs_);
  }

 private:
  static constexpr std::int32_t single = -1;

  bool is_single(std::int32_t rank) const { return pairs_.group_of[rank] == single; }

  /// The few that are at least `fraction` of the rank's heaviest.
  std::span<const TrafficGraph::Edge> heavy_edges(std::int32_t rank, float fraction) const {
    constexpr std::size_t most = 16;
    const auto edges = graph_.edges(rank);
    std::size_t count = 0;
    while (count < std::min(edges.size(), most) &&
           edges[count].weight >= fraction * edges[0].weight)
      ++count;
    return edges.first(count);
  }

  void drain() {
    for (; !waiting_.empty(); waiting_.pop()) {
      if (is_single(waiting_.front())) start_layer(waiting_.front());
      for (; !fresh_.empty(); fresh_.pop())
        pair_alongside(fresh_.front().first, fresh_.front().second);
    }
  }

  /// Of peers that are equally heavy, it takes the one that points away from the earlier pairs.
  void start_layer(std::int32_t rank) {
    std::pair best{0.0F, single};
    for (const auto [peer, weight] : graph_.edges(rank)) {
      const float appeal = weight * (1 - attached_[peer] / graph_.strength(peer) / 4);
      if (is_single(peer) && appeal > best.first) best = {appeal, peer};
    }
    if (best.second != single) join(rank, best.second);
  }

  void pair_alongside(std::int32_t a, std::int32_t b) {
    const auto beside_b = heavy_edges(b, 0.2F);
    for (const TrafficGraph::Edge side : heavy_edges(a, 0.2F)) {
      for (const TrafficGraph::Edge along : heavy_edges(side.peer, 0.75F)) {
        if (is_single(side.peer) && is_single(along.peer) &&
            std::ranges::count(beside_b, along.peer, &TrafficGraph::Edge::peer) > 0) {
          join(side.peer, along.peer);
        }
      }
    }
  }

  void join(std::int32_t a, std::int32_t b) {
    pairs_.group_of[a] = pairs_.group_of[b] = pairs_.groups++;
    fresh_.emplace(a, b);
    for (const std::int32_t rank : {a, b}) {
      for (const auto [peer, weight] : graph_.edges(rank)) attached_[peer] += weight;
      for (const TrafficGraph::Edge edge : heavy_edges(rank, 0.2F)) waiting_.push(edge.peer);
    }
  }

  const TrafficGraph& graph_;
  Grouping pairs_;
  /// Each rank's weight to those that are paired.
  std::vector<float> attached_;
  std::queue<std::int32_t> waiting_;
  std::queue<std::pair<std::int32_t, std::int32_t>> fresh_;
};

}  // namespace

Grouping pair_up(const TrafficGraph& graph) { return Pairing(graph).run(); }

TrafficGraph contract(const TrafficGraph& graph, const Grouping& grouping) {
  TrafficCounter counter;
  for (std::int32_t rank = 0; rank < graph.ranks(); ++rank) {
    for (const auto [peer, weight] : graph.edges(rank)) {
      if (rank < peer)
        counter.add(grouping.group_of[rank], grouping.group_of[peer], Bytes::rounded(weight));
    }
  }
  return TrafficGraph(std::move(counter).finish(grouping.groups));
}

}  // namespace tryst::mapper
