#include "study/diagnosis/mapping_source.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "mapping/search/reshape.hpp"
#include "study/mapping/remap.hpp"

namespace tryst {
namespace {

using mapper::Assignment;

/// Changes which ranks are neighbours in the order of the nodes, and so which share one.
Assignment with_ranks_reshaped(const Assignment& sites, Random& random) {
  Assignment order(sites.size());
  std::iota(order.begin(), order.end(), 0);
  order = mapper::reshape_at_random(order, {std::ssize(sites)}, random);
  for (std::int32_t& rank : order) rank = sites[rank];
  return order;
}

/// From one exchange to a full shuffle, evenly on a logarithmic scale.
void exchange_some(Assignment& sites, Random& random) {
  const double exchanges = std::pow(2.0 * static_cast<double>(sites.size()), random.fraction());
  for (auto left = static_cast<std::int64_t>(exchanges); left > 0; --left) {
    const std::size_t first = random.below(sites.size());
    std::swap(sites[first], sites[random.below(sites.size())]);
  }
}

}  // namespace

MappingSource::MappingSource(const Scenario& scenario)
    : seed_(scenario.request.seed),
      nodes_(nodes_to_search(scenario).nodes),
      shape_(shape_of(nodes_, *scenario.topology)) {
  const auto ranks = static_cast<Rank>(scenario.placement.size());
  const Seating seating{nodes_, scenario.request.ranks_per_node};
  const RemapOptions search{.limits = {.steps = repeatable_steps(ranks), .seed = seed_}};
  std::map<NodeId, std::int32_t> site_of;
  for (const NodeId node : nodes_) site_of.emplace(node, site_of.size());
  for (const Placement& start :
       {scenario.placement, block_placement(ranks, seating), cyclic_placement(ranks, seating),
        remap(scenario, {nodes_}, search).placement}) {
    Assignment sites;
    for (const Seat seat : start) sites.push_back(site_of.at(seat.node));
    if (std::ranges::count(starts_, sites) == 0) starts_.push_back(sites);
  }
}

Placement MappingSource::at(std::uint64_t number) const {
  Assignment sites = starts_[number % starts_.size()];
  if (number >= starts_.size()) {
    Random random(seed_, number);
    const int moves = random.below(5);
    for (int i = 0; i < moves; ++i) {
      sites = random.below(2) == 0 ? mapper::reshape_at_random(sites, shape_, random)
                                   : with_ranks_reshaped(sites, random);
    }
    if (moves == 0 || random.below(3) == 0) exchange_some(sites, random);
  }
  Placement placement;
  for (const std::int32_t site : sites) placement.push_back({nodes_[site]});
  renumber_slots(placement);
  return placement;
}

}  // namespace tryst
