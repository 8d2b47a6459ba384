#include "study/skeleton/grid/grid_search.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <numeric>

#include "study/skeleton/grid/peer.hpp"
#include "workload/factors.hpp"

namespace tryst::skeleton {
namespace {

// A description's length is counted in units of one pair of ranks that is listed outright.
constexpr double axis_length = 0.25;
constexpr double exception_length = 4;
constexpr double same_length = 1e-6;

using Extents = std::vector<Rank>;

void add_factorisations(Rank ranks, int axes, Rank least, Extents& start,
                        std::vector<Extents>& all) {
  for (Rank extent = axes == 1 ? ranks : least; extent <= ranks; ++extent) {
    if (ranks % extent != 0 || extent < least) continue;
    start.push_back(extent);
    if (axes == 1) {
      all.push_back(start);
    } else {
      add_factorisations(ranks / extent, axes - 1, least, start, all);
    }
    start.pop_back();
  }
}

std::vector<Extents> factorisations(Rank ranks, int axes, Rank least) {
  std::vector<Extents> all;
  Extents start;
  add_factorisations(ranks, axes, least, start, all);
  return all;
}

bool is_transposing(const GridEvidence& trace, const Grid& grid) {
  const Peer across{Peer::Rule::transposed};
  for (Rank rank = 0; rank < trace.ranks; ++rank) {
    const Rank peer = across.of(rank, grid);
    if (peer != rank && !trace.pairs.contains({rank, peer})) return false;
  }
  return grid.extents.front() > 2;
}

/// Each offset is described with its exceptions, or else its pairs are listed.
double length_of_pairs(const GridEvidence& trace, const Grid& grid) {
  const bool transposes = is_transposing(trace, grid);
  std::map<Offset, Rank> users;
  for (const auto& [from, to] : trace.pairs) {
    const Offset offset = grid.offset_between(from, to);
    if (transposes && Peer{Peer::Rule::transposed}.of(from, grid) == to) continue;
    ++users[offset];
  }
  double length = transposes ? 1 : 0;
  for (const auto& [offset, ranks] : users) {
    double described = 1 + exception_length * (grid.ranks_with(offset) - ranks);
    for (const Rank step : offset) described += std::log2(std::max(std::abs(step), 1));
    length += std::min<double>(described, ranks + 0.1);
  }
  return length;
}

double description_length(const GridEvidence& trace, const Grid& grid) {
  double length = length_of_pairs(trace, grid) + axis_length * std::popcount(grid.long_axes());
  for (const std::vector<Rank>& group : trace.groups) {
    if (!grid.slice_of(group)) length += static_cast<double>(group.size());
  }
  for (const Line& line : trace.lines) {
    if (!grid.slice_of(line)) length += trace.ranks;
  }
  return length;
}

/// Opens each axis that is described better so, and returns the length.
double choose_periodic(const GridEvidence& trace, Grid& grid) {
  grid.periodic = grid.all_axes();
  double length = description_length(trace, grid);
  for (int axis = 0; axis < grid.axes(); ++axis) {
    const Grid opened{grid.extents, grid.periodic & ~(1U << axis)};
    if (const double other = description_length(trace, opened); other < length - same_length) {
      length = other;
      grid = opened;
    }
  }
  return length;
}

/// Two ranks are each other's neighbours with or without a wrap, so they follow the longer axes.
void open_axes_of_two(const GridEvidence& trace, Grid& grid) {
  Axes of_two = 0;
  for (int axis = 0; axis < grid.axes(); ++axis) {
    if (grid.extents[axis] == 2) of_two |= 1U << axis;
  }
  const Axes longer = grid.all_axes() & ~of_two;
  const bool has_edges = (grid.periodic & longer) != longer;
  const bool wraps = (grid.periodic & longer) != 0;
  if (has_edges ? !wraps : trace.names_null_peers) grid.periodic &= ~of_two;
}

Grid best_grid(const GridEvidence& trace) {
  Grid best{{trace.ranks}, 1};
  double shortest = std::numeric_limits<double>::infinity();
  for (int axes = 1; axes <= most_axes; ++axes) {
    for (Extents& extents : factorisations(trace.ranks, axes, 2)) {
      Grid grid{std::move(extents)};
      if (const double length = choose_periodic(trace, grid); length < shortest - same_length) {
        shortest = length;
        best = grid;
      }
    }
  }
  open_axes_of_two(trace, best);
  return best;
}

/// The shapes with the axes of `largest` that describe a smaller trace best. They are often
/// several.
std::vector<Extents> likely_extents(const GridEvidence& trace, const Grid& largest) {
  // An axis of one rank may be lost at no cost, and edges are unseen on an axis of two.
  const auto length_of = [&](const Extents& extents) {
    Grid grid{extents, largest.periodic};
    for (int axis = 0; axis < grid.axes(); ++axis) {
      if (extents[axis] == 2) grid.periodic |= 1U << axis;
    }
    return std::min(description_length(trace, grid),
                    description_length(trace, {extents, largest.periodic})) -
           axis_length * std::popcount(grid.long_axes());
  };
  std::multimap<double, Extents> by_length;
  for (Extents& extents : factorisations(trace.ranks, largest.axes(), 1)) {
    by_length.emplace(length_of(extents), extents);
  }
  std::vector<Extents> likely;
  for (const auto& [length, extents] : by_length) {
    if (length <= by_length.begin()->first + 1) likely.push_back(extents);
  }
  return likely;
}

/// Those with the fewest fixed axes first, and among them the order of MPI_Dims_create and then its
/// reverse.
std::vector<GridRule> rules_for(const Grid& largest) {
  std::vector<Axes> fixings(largest.all_axes());
  std::iota(fixings.begin(), fixings.end(), 0);
  std::ranges::stable_sort(fixings, {}, [](Axes axes) { return std::popcount(axes); });
  std::vector<GridRule> rules;
  for (const Axes fixed : fixings) {
    const auto add = [&](const std::vector<int>& order) {
      GridRule& rule = rules.emplace_back();
      auto factor = order.begin();
      for (int axis = 0; axis < largest.axes(); ++axis) {
        rule.axes.push_back(has_axis(fixed, axis) ? GridRule::Axis{.fixed = largest.extents[axis]}
                                                  : GridRule::Axis{.factor = *factor++});
      }
    };
    std::vector<int> order(largest.axes() - std::popcount(fixed));
    std::iota(order.begin(), order.end(), 0);
    add(order);
    add({order.rbegin(), order.rend()});
    while (std::ranges::next_permutation(order).found) add(order);
  }
  return rules;
}

}  // namespace

Axes GridRule::growing_axes() const {
  Axes growing = 0;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    if (axes[axis].fixed == 0) growing |= 1U << axis;
  }
  return growing;
}

std::optional<std::vector<Rank>> GridRule::extents_for(Rank ranks) const {
  int free = 0;
  for (const Axis& axis : axes) {
    if (axis.fixed == 0) {
      ++free;
    } else if (ranks % axis.fixed == 0) {
      ranks /= axis.fixed;
    } else {
      return std::nullopt;
    }
  }
  const std::vector<Rank> factors = balanced_factors(ranks, free);
  std::vector<Rank> extents;
  extents.reserve(axes.size());
  for (const Axis& axis : axes)
    extents.push_back(axis.fixed != 0 ? axis.fixed : factors[axis.factor]);
  return extents;
}

Grids find_grids(std::span<const GridEvidence> traces) {
  const Grid largest = best_grid(traces.back());
  std::vector<std::vector<Extents>> likely;
  for (const GridEvidence& trace : traces.first(traces.size() - 1)) {
    likely.push_back(likely_extents(trace, largest));
  }
  likely.push_back({largest.extents});

  const auto fits = [&](const GridRule& rule, std::size_t trace) {
    return std::ranges::count(likely[trace], rule.extents_for(traces[trace].ranks)) > 0;
  };
  const auto ranks_fitted = [&](const GridRule& rule) {
    Rank ranks = 0;
    for (std::size_t trace = 0; trace < traces.size(); ++trace) {
      if (fits(rule, trace)) ranks += traces[trace].ranks;
    }
    return ranks;
  };
  Grids found{.rule = std::ranges::max(rules_for(largest), {}, ranks_fitted)};
  for (std::size_t trace = 0; trace < traces.size(); ++trace) {
    found.grids.push_back({fits(found.rule, trace) ? *found.rule.extents_for(traces[trace].ranks)
                                                   : likely[trace].front(),
                           largest.periodic});
  }
  return found;
}

}  // namespace tryst::skeleton
