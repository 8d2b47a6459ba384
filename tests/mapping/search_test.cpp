#include "mapping/search/search.hpp"

#include <algorithm>
#include <numeric>

#include "mapping/mapping.hpp"
#include "mapping/metrics.hpp"
#include "mapping/search/distance_costs.hpp"
#include "tests/mapping/machines.hpp"
#include "tests/support/support.hpp"

namespace tryst {
namespace {

/// Each rank sends 1,000 bytes to each neighbour, and the ranks' numbers say nothing.
TrafficMatrix shuffled_stencil(const std::vector<std::int64_t>& dims, bool periodic) {
  const auto ranks = std::reduce(dims.begin(), dims.end(), std::int64_t{1}, std::multiplies());
  std::vector<std::int32_t> name(ranks);
  std::iota(name.begin(), name.end(), 0);
  Random(7).shuffle(std::span(name));
  TrafficCounter counter;
  std::int64_t stride = 1;
  for (const std::int64_t extent : dims) {
    for (std::int64_t cell = 0; cell < ranks; ++cell) {
      const bool is_last = cell / stride % extent == extent - 1;
      if (is_last && !periodic) continue;
      const std::int64_t next = cell + stride * (is_last ? 1 - extent : 1);
      counter.add(name[cell], name[next], 1000_B);
      counter.add(name[next], name[cell], 1000_B);
    }
    stride *= extent;
  }
  return std::move(counter).finish();
}

TrafficMatrix random_matrix(std::int32_t ranks, int pairs, Random& random) {
  TrafficCounter counter;
  for (int i = 0; i < pairs; ++i) {
    const std::int32_t source = random.below(ranks);
    const std::int32_t destination = random.below(ranks);
    counter.add(source, destination, Bytes(1 + random.below(1000)));
  }
  return std::move(counter).finish(ranks);
}

Placement searched(const TrafficMatrix& traffic, const Topology& topology, std::int32_t per_node,
                   Objective objective, const SearchLimits& limits) {
  const Placement given = place_ranks({traffic.ranks, per_node}, topology);
  const std::vector<NodeId> nodes = nodes_of(given);
  return improve_mapping({traffic, topology, {}, {nodes, per_node}, objective, limits}, given);
}

Bytes heaviest(const TrafficMatrix& traffic, const Placement& placement, const Topology& topology) {
  const auto bytes = bytes_per_link(traffic, placement, topology, {}, 0);
  return heaviest_link(bytes, link_weights(topology, {})).value_or(HeaviestLink()).bytes;
}

TEST(Search, AShuffledStencilComesBackToOneHop) {
  for (const std::vector<std::int64_t>& dims :
       {std::vector<std::int64_t>{16, 16}, {6, 20}, {8, 8, 8}, {4, 6, 10}}) {
    for (const bool periodic : {true, false}) {
      const TrafficMatrix traffic = shuffled_stencil(dims, periodic);
      const auto torus = torus_of(dims);
      const Placement found = searched(traffic, *torus, 1, Objective::hop_bytes, {5'000'000});
      EXPECT_EQ(hop_bytes(traffic, found, *torus), 1000_B * std::ssize(traffic.entries));
    }
  }
}

TEST(Search, AShuffledStencilIsCutIntoBlocksForNodes) {
  // Half of the messages of a 2x2x2 block stay inside it, and the rest go one hop.
  const TrafficMatrix traffic = shuffled_stencil({8, 8, 8}, true);
  const auto torus = torus_of({4, 4, 4});
  const Placement found = searched(traffic, *torus, 8, Objective::hop_bytes, {200'000});
  EXPECT_EQ(hop_bytes(traffic, found, *torus), 500_B * std::ssize(traffic.entries));
}

TEST(Search, GathersCliquesOnNodes) {
  TrafficCounter counter;
  for (std::int32_t rank = 0; rank < 32; ++rank) {
    for (std::int32_t peer = rank % 8; peer < 32; peer += 8) counter.add(rank, peer, 1_KiB);
  }
  const TrafficMatrix traffic = std::move(counter).finish();
  for (const auto& topology : {torus_of({8}), small_dragonfly(), make_topology({}, 8)}) {
    const Placement found = searched(traffic, *topology, 4, Objective::hop_bytes, {50'000});
    EXPECT_EQ(bytes_between_nodes(traffic, found), 0_B);
  }
}

TEST(Search, MatchesExhaustiveSearchOnSixRanks) {
  Random random(2);
  const auto ring = torus_of({6});
  for (int trial = 0; trial < 3; ++trial) {
    const TrafficMatrix traffic = random_matrix(6, 14, random);
    Placement each = place_ranks({6}, *ring);
    Bytes fewest = Bytes::max();
    Bytes lightest = Bytes::max();
    do {
      fewest = std::min(fewest, hop_bytes(traffic, each, *ring));
      lightest = std::min(lightest, heaviest(traffic, each, *ring));
    } while (std::ranges::next_permutation(each).found);
    EXPECT_EQ(hop_bytes(traffic, searched(traffic, *ring, 1, Objective::hop_bytes, {}), *ring),
              fewest);
    EXPECT_EQ(
        heaviest(traffic, searched(traffic, *ring, 1, Objective::link_load, {100'000}), *ring),
        lightest);
  }
}

TEST(Search, IsValidNoWorseAndTheSameOnAnyNumberOfThreads) {
  Random random(3);
  const TopologyConfig tree{.kind = TopologyKind::fat_tree, .children = {4, 8}, .parents = {2}};
  for (const auto& topology : {torus_of({4, 8}), small_dragonfly(), make_topology(tree)}) {
    for (int trial = 0; trial < 8; ++trial) {
      const std::int32_t per_node = 1 + random.below(3);
      const std::int32_t ranks = 1 + random.below(32 * per_node);
      const TrafficMatrix traffic = random_matrix(ranks, random.below(10 * ranks), random);
      const Objective objective = trial % 2 == 0 ? Objective::hop_bytes : Objective::link_load;
      const std::int64_t steps = random.below(20'000);
      const Placement given = place_ranks({ranks, per_node}, *topology);
      const Placement found = searched(traffic, *topology, per_node, objective, {steps});

      EXPECT_EQ(found,
                searched(traffic, *topology, per_node, objective, {.steps = steps, .threads = 3}));
      const auto measure = objective == Objective::hop_bytes ? hop_bytes : heaviest;
      EXPECT_LE(measure(traffic, found, *topology), measure(traffic, given, *topology));
      EXPECT_LT(std::ranges::max(found, {}, &Seat::slot).slot, per_node);
      EXPECT_THAT(nodes_of(found), testing::IsSubsetOf(nodes_of(given)));
    }
  }
}

TEST(Search, BothCostsPredictWhatAMoveChanges) {
  Random random(4);
  const auto mesh =
      make_topology({.kind = TopologyKind::torus, .dims = {3, 5, 4}, .unwrapped = {1}});
  const mapper::TrafficGraph graph(random_matrix(50, 600, random));
  const mapper::Sites sites(*mesh, allocate({"all"}, *mesh).nodes);
  const mapper::Problem problem{graph, sites};
  ASSERT_TRUE(mapper::AxisCost::suits(problem));
  mapper::Assignment start(50);
  std::iota(start.begin(), start.end(), 0);
  mapper::Arrangement arrangement(problem, start);
  mapper::PeerCost by_peers(problem, start);
  mapper::AxisCost by_axes(problem, start);
  for (int i = 0; i < 300; ++i) {
    const mapper::Move move = arrangement.propose(i % 50, random);
    if (move.from == move.to) continue;
    const double before = total_distance(problem, arrangement.assignment());
    arrangement.apply(move);
    const double change = total_distance(problem, arrangement.assignment()) - before;
    EXPECT_EQ(by_peers.change(move, 1e30), change);
    EXPECT_EQ(by_axes.change(move, 1e30), change);
    by_peers.accept(move);
    by_axes.accept(move);
  }
}

}  // namespace
}  // namespace tryst
