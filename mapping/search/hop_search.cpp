#include "mapping/search/hop_search.hpp"

#include <algorithm>

#include "mapping/search/anneal.hpp"
#include "mapping/search/distance_costs.hpp"
#include "mapping/search/growth.hpp"

namespace tryst::mapper {
namespace {

struct Scored {
  double distance = INFINITY;
  Assignment assignment;
};

/// What no assignment can beat: ranks that cannot share a site, or a hub, are so far apart.
double least_distance(const Problem& problem) {
  if (problem.capacity > 1) return 0;
  double weight = 0;
  for (std::int32_t rank = 0; rank < problem.graph.ranks(); ++rank) {
    for (const TrafficGraph::Edge edge : problem.graph.edges(rank)) weight += edge.weight;
  }
  return weight / 2 * (Distances::off_node + (problem.sites.one_per_hub() ? 1 : 0));
}

class HopSearch {
 public:
  HopSearch(const Problem& problem, const Assignment& given, Lanes& lanes)
      : problem_(problem), lanes_(lanes), least_(least_distance(problem)), best_(scored(given)) {}

  Assignment run() {
    // Annealing from a hot start needs this many moves per rank to find an outline of its own.
    constexpr std::int64_t moves_for_hot_start = 2000;
    constexpr int longer = 12;
    stage(0.08, [&](Lane& lane) { return best_growth(lane); });
    stage(0.03, [&](Lane& lane) { return annealed(heat::cool, lane); });
    stage(0.8 / longer, [&](Lane& lane) { return annealed(heat::warm, lane); });
    const bool ample = lanes_.last_spent() * longer >= moves_for_hot_start * problem_.graph.ranks();
    stage(problem_.capacity > 1 ? 0.7 : 0.96,
          [&](Lane& lane) { return annealed(ample ? heat::hot : heat::warm, lane); });
    if (problem_.capacity > 1 && !is_over()) rearrange_whole_sites();
    stage(1, [&](Lane& lane) { return annealed(heat::cool, lane); });
    return std::move(best_.assignment);
  }

 private:
  bool is_perfect(const Scored& result) const { return result.distance <= least_ * (1 + 1e-9); }
  bool is_over() const { return is_perfect(best_) || lanes_.exhausted(); }

  Scored scored(Assignment assignment) const {
    if (assignment.empty()) return {};
    return {total_distance(problem_, assignment), std::move(assignment)};
  }

  static void keep_better(Scored& best, Scored other) {
    if (other.distance < best.distance) best = std::move(other);
  }

  void stage(double fraction, const auto& work) {
    if (is_over()) return;
    for (Scored& result : lanes_.run(fraction, work)) keep_better(best_, std::move(result));
  }

  Scored best_growth(Lane& lane) const {
    Scored best;
    while (!is_perfect(best) && !lane.effort.exhausted())
      keep_better(best, scored(grow(problem_, lane)));
    return best;
  }

  Scored annealed(double start_heat, Lane& lane) const {
    const Assignment& start = best_.assignment;
    return scored(AxisCost::suits(problem_)
                      ? anneal(problem_, start, AxisCost(problem_, start), start_heat, lane)
                      : anneal(problem_, start, PeerCost(problem_, start), start_heat, lane));
  }

  /// Once ranks have settled into groups, no single one gains by leaving: the groups must move.
  void rearrange_whole_sites() {
    Assignment assignment = best_.assignment;
    Assignment site_of_group;
    FlatMap<std::int32_t> group_at;
    for (const std::int32_t site : assignment) {
      if (group_at.find(site)) continue;
      group_at[site] = static_cast<std::int32_t>(site_of_group.size());
      site_of_group.push_back(site);
    }
    TrafficCounter between_groups;
    for (std::int32_t rank = 0; rank < problem_.graph.ranks(); ++rank) {
      for (const auto [peer, weight] : problem_.graph.edges(rank)) {
        if (peer < rank) continue;
        between_groups.add(group_at[assignment[rank]], group_at[assignment[peer]],
                           Bytes::rounded(weight));
      }
    }
    const TrafficGraph graph(
        std::move(between_groups).finish(static_cast<std::int32_t>(site_of_group.size())));
    site_of_group = shorten_distances({graph, problem_.sites, 1}, site_of_group, lanes_, 0.5);
    for (std::int32_t& site : assignment) site = site_of_group[group_at[site]];
    keep_better(best_, scored(std::move(assignment)));
  }

  const Problem& problem_;
  Lanes& lanes_;
  double least_;
  Scored best_;
};

}  // namespace

Assignment shorten_distances(const Problem& problem, const Assignment& given, Lanes& lanes,
                             double fraction) {
  return lanes.within(fraction, ample_steps(problem),
                      [&](Lanes& part) { return HopSearch(problem, given, part).run(); });
}

}  // namespace tryst::mapper
