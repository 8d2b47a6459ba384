#include "topology/topology.hpp"

#include <map>
#include <set>

#include "tests/support/support.hpp"
#include "tests/topology/machines.hpp"

namespace tryst {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> route_names(const Topology& topology, NodeId from, NodeId to) {
  Route route;
  topology.route(from, to, route);
  std::vector<std::string> names;
  for (const LinkId link : route) names.push_back(topology.link_name(link));
  return names;
}

testing::AssertionResult leads(const Topology& topology, const Route& route, NodeId from,
                               NodeId to) {
  std::int32_t at = from;
  for (const LinkId id : route) {
    const auto link = topology.link(id);
    if (!link || link->from != at) return testing::AssertionFailure() << "it breaks at link " << id;
    at = link->to;
  }
  return testing::AssertionResult(at == to);
}

void check_routes(const Topology& topology, NodeId from, NodeId to, Random& random) {
  Route route;
  topology.route(from, to, route);
  ASSERT_TRUE(leads(topology, route, from, to));
  ASSERT_EQ(std::ssize(route) - 2, topology.hops(from, to));
  for (const auto draw : {&Fabric::random_route, &Fabric::detour}) {
    topology.random_route(draw, topology.nic(from, 1), topology.nic(to, 0), random, route);
    ASSERT_TRUE(leads(topology, route, from, to));
  }
}

TEST(Topology, EveryRouteLeadsToItsDestinationInTheCountedHops) {
  Random random(1);
  int index = 0;
  for (const TopologyConfig& machine : assorted_machines()) {
    SCOPED_TRACE(index++);
    const auto topology = make_topology(machine);
    for (NodeId from = 0; from < topology->node_count(); ++from) {
      EXPECT_EQ(topology->node_at(topology->coordinates(from)), from);
      for (NodeId to = 0; to < topology->node_count(); ++to) {
        ASSERT_NO_FATAL_FAILURE(check_routes(*topology, from, to, random));
      }
    }
  }
}

TEST(Topology, EveryLinkBetweenSwitchesHasAnOpposite) {
  for (const TopologyConfig& machine : assorted_machines()) {
    const auto topology = make_topology(machine);
    std::multiset<std::pair<SwitchId, SwitchId>> forwards;
    std::multiset<std::pair<SwitchId, SwitchId>> backwards;
    for (SwitchId at = 0; at < topology->switch_count(); ++at) {
      for (const LinkId id : topology->links_from(at)) {
        forwards.emplace(at, topology->link(id)->to);
        backwards.emplace(topology->link(id)->to, at);
      }
    }
    EXPECT_EQ(forwards, backwards);
  }
}

TEST(Topology, AStarGrowsToTheJobUnlessItsSizeIsSet) {
  EXPECT_EQ(make_topology({}, 100)->node_count(), 100);
  EXPECT_EQ(make_topology(star_of(8), 100)->node_count(), 8);
}

TEST(Topology, ATorusFollowsItsDimensionOrderAndWraps) {
  TopologyConfig config = torus_of({4, 4});
  EXPECT_THAT(route_names(*make_topology(config), 0, 7),
              ElementsAre("node 0 -> switch (0,0)", "switch (0,0) -> switch (0,3)",
                          "switch (0,3) -> switch (1,3)", "switch (1,3) -> node 7"));
  config.dimension_order = {0, 1};
  EXPECT_EQ(route_names(*make_topology(config), 0, 7).at(1), "switch (0,0) -> switch (1,0)");
  config.unwrapped = {1};
  EXPECT_EQ(make_topology(config)->hops(0, 7), 4);
}

TEST(Topology, AHugeMachineIsNotWrittenOut) {
  EXPECT_EQ(make_topology(torus_of({256, 256, 256}))->hops(0, 0x808080), 3 * 128);
  const auto dragonfly = make_topology(dragonfly_of(2048, 64, 64));
  EXPECT_EQ(dragonfly->hops(64, dragonfly->node_count() - 1), 3);
}

TEST(Topology, ADragonflyJoinsEveryTwoGroups) {
  const auto topology = make_topology(dragonfly_of(5, 4, 1, 3));
  std::map<std::pair<int, int>, int> between;
  for (SwitchId at = 0; at < 20; ++at) {
    EXPECT_EQ(topology->links_from(at).size(), 3 + 3);
    for (const LinkId id : topology->links_from(at)) {
      const Link link = *topology->link(id);
      if (link.kind == LinkClass::global) ++between[{link.from / 4, link.to / 4}];
    }
  }
  EXPECT_EQ(between.size(), 5 * 4);
  EXPECT_THAT(between, testing::Each(testing::Pair(testing::_, 3)));
}

TEST(Topology, AriesTakesAtMostTwoHopsInAGroup) {
  const auto aries =
      make_topology({.kind = TopologyKind::aries, .nodes_per_router = 4, .groups = 2});
  EXPECT_EQ(aries->node_count(), 2 * 96 * 4);
  EXPECT_EQ(aries->links_from(1).size(), 15 + 15);
  EXPECT_EQ(aries->hops(0, 4 * 15), 1);
  EXPECT_EQ(aries->hops(0, 4 * 16), 1);
  EXPECT_EQ(aries->hops(0, 4 * 17), 2);
  EXPECT_EQ(aries->hops(4 * 17, 4 * (96 + 17)), 5);
}

TEST(Topology, AShiftLoadsAFatTreeAsMuchAsItIsTapered) {
  const auto heaviest = [](const TopologyConfig& tree) {
    const auto topology = make_topology(tree);
    std::map<LinkId, int> load;
    int most = 0;
    Route route;
    for (NodeId node = 0; node < 64; ++node) {
      topology->route(node, (node + 21) % 64, route);
      for (const LinkId link : route) most = std::max(most, ++load[link]);
    }
    return most;
  };
  EXPECT_EQ(heaviest(fat_tree_of({4, 4, 4}, {4, 4})), 1);
  EXPECT_EQ(heaviest(fat_tree_of({4, 4, 4}, {2, 4})), 2);
}

TEST(Topology, RoutesGoRoundAFailedLink) {
  TopologyConfig ring = torus_of({8});
  ring.failed_links = {{"Switch(1)", "switch (0)"}};
  EXPECT_EQ(make_topology(ring)->hops(0, 1), 7);
  EXPECT_EQ(make_topology(ring)->hops(1, 3), 2);
}

TEST(Topology, ANodeOutlivesTheFailureOfOneOfItsNics) {
  TopologyConfig star = star_of(3);
  star.nics_per_node = 2;
  star.failed_links = {{"node 1", "switch"}};
  EXPECT_EQ(make_topology(star)->nic_count(1), 1);
  star.failed_links.push_back(star.failed_links.front());
  EXPECT_THAT(error_of([&] { make_topology(star); }), HasSubstr("1 node (node 1) cannot reach"));
}

TEST(Topology, AFabricCutInTwoNamesTheNodes) {
  TopologyConfig ring = torus_of({6});
  ring.failed_links = {{"switch (0)", "switch (1)"}, {"switch (2)", "switch (3)"}};
  EXPECT_EQ(error_of([&] { make_topology(ring); }),
            "topology: the fabric is cut in two: 2 nodes (node 1, node 2) cannot reach the other 4 "
            "(node 0, node 3, node 4, node 5)");
  TopologyConfig apart = dumbbell();
  apart.graph.cables.pop_back();
  EXPECT_THAT(error_of([&] { make_topology(apart); }), HasSubstr("(b0, b1) cannot reach"));
}

TEST(Topology, BadDescriptionsAreRefused) {
  const auto refusal = [](TopologyConfig config, auto change) {
    change(config);
    return error_of([&] { make_topology(config); });
  };
  const TopologyConfig torus = torus_of({4, 4});
  EXPECT_THAT(refusal(torus, [](auto& c) { c.dims = {}; }), HasSubstr("needs dims"));
  EXPECT_THAT(refusal(torus, [](auto& c) { c.dims = {1 << 30, 1 << 30, 16}; }), HasSubstr("limit"));
  EXPECT_THAT(refusal(torus, [](auto& c) { c.unwrapped = {2}; }), HasSubstr("are 0 to 1"));
  EXPECT_THAT(refusal(torus, [](auto& c) { c.dimension_order = {0, 0}; }), HasSubstr("once"));
  EXPECT_THAT(refusal(torus, [](auto& c) { c.nodes = 17; }), HasSubstr("room for 16"));
  EXPECT_THAT(refusal(torus, [](auto& c) { c.failed_links = {{"switch (0,0)", "switch (1,1)"}}; }),
              HasSubstr("no link is left"));
  EXPECT_THAT(refusal(torus, [](auto& c) { c.failed_links = {{"0", "1"}}; }),
              HasSubstr("names look like \"switch (0,0)\""));
  EXPECT_THAT(refusal(fat_tree_of({4, 4}, {2}), [](auto& c) { c.parents = {2, 2}; }),
              HasSubstr("parents"));
  EXPECT_THAT(refusal(dumbbell(), [](auto& c) { c.graph.cables[0].to = "lft"; }),
              HasSubstr("did you mean \"left\""));
  EXPECT_THAT(refusal(dumbbell(), [](auto& c) { c.graph.hosts[1] = "a0"; }), HasSubstr("twice"));
}

TEST(Divisor, AgreesWithDivision) {
  Random random(1);
  constexpr std::int32_t largest = std::numeric_limits<std::int32_t>::max();
  for (int i = 0; i < 20'000; ++i) {
    const std::int32_t by = 1 + (random.below(largest) >> random.below(31));
    const std::int32_t number = i % 2 == 0 ? random.below(largest) : largest / by * by - 1;
    ASSERT_EQ(number / Divisor(by), number / by);
    ASSERT_EQ(number % Divisor(by), number % by);
  }
}

}  // namespace
}  // namespace tryst
