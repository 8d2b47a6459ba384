#include "mapping/search/hop_search.hpp"

#include <algorithm>

#include "mapping/search/anneal.hpp"
#include "mapping/search/distance_costs.hpp"
#include "mapping/search/grouping.hpp"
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
    constexpr std::int64_t moves_for_hot_start = 1500;
    constexpr int longer = 12;
    if (problem_.capacity % 2 == 0 && !is_over()) place_pairs();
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
    const auto most = std::clamp<std::size_t>(problem_.graph.ranks() / 8, 16, 1024);
    for (std::size_t crystals = 1; !is_perfect(best) && !lane.effort.exhausted();
         crystals = std::min(crystals * 8, most)) {
      keep_better(best, scored(grow(problem_, crystals, lane)));
    }
    return best;
  }

  Scored annealed(double start_heat, Lane& lane) const {
    const Assignment& start = best_.assignment;
    return scored(AxisCost::suits(problem_)
                      ? anneal(problem_, start, AxisCost(problem_, start), start_heat, lane)
                      : anneal(problem_, start, PeerCost(problem_, start), start_heat, lane));
  }

  /// Searches for the sites of whole groups, of which a site holds `capacity`.
  void place_groups(const Grouping& grouping, const TrafficGraph& graph, std::int32_t capacity,
                    const Assignment& start, double fraction) {
    const Assignment found =
        shorten_distances({graph, problem_.sites, capacity}, start, lanes_, fraction);
    Assignment assignment;
    for (const std::int32_t group : grouping.group_of) assignment.push_back(found[group]);
    keep_better(best_, scored(std::move(assignment)));
  }

  /// Each round of pairing halves the problem, until a site holds an odd number of groups.
  void place_pairs() {
    Grouping grouping = pair_up(problem_.graph);
    TrafficGraph graph = contract(problem_.graph, grouping);
    std::int32_t capacity = problem_.capacity / 2;
    for (; capacity % 2 == 0; capacity /= 2) {
      const Grouping pairs = pair_up(graph);
      graph = contract(graph, pairs);
      for (std::int32_t& group : grouping.group_of) group = pairs.group_of[group];
    }
    Assignment in_order(graph.ranks());
    for (std::int32_t group = 0; group < graph.ranks(); ++group) in_order[group] = group / capacity;
    place_groups(grouping, graph, capacity, in_order, 0.25);
  }

  /// Once ranks have settled on sites, no single one gains by leaving: all must move together.
  void rearrange_whole_sites() {
    Grouping grouping;
    Assignment site_of_group;
    FlatMap<std::int32_t> group_at;
    for (const std::int32_t site : best_.assignment) {
      if (!group_at.find(site)) {
        group_at[site] = grouping.groups++;
        site_of_group.push_back(site);
      }
      grouping.group_of.push_back(group_at[site]);
    }
    place_groups(grouping, contract(problem_.graph, grouping), 1, site_of_group, 0.5);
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
