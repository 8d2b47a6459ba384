#include "mapping/reroute.hpp"

#include "tests/mapping/machines.hpp"
#include "tests/support/support.hpp"

namespace tryst {
namespace {

TEST(Reroute, GoesTheLongWayRoundOnlyIfAllowed) {
  // Both flows cross the link from 1 to 2. The other way round a ring of 6 is 2 hops longer for the
  // first, and 4 for the second.
  const auto ring = torus_of({6});
  const std::vector<Demand> demands{{{0}, {2}, 3_KiB}, {{1}, {2}, 5_KiB}};
  EXPECT_THAT(propose_reroutes(demands, *ring, {}, 10, 1), testing::IsEmpty());

  const std::vector<Reroute> routes = propose_reroutes(demands, *ring, {}, 10, 2);
  ASSERT_EQ(routes.size(), 1);
  EXPECT_EQ(ring->link_name(routes[0].relieved), "switch (1) -> switch (2)");
  std::vector<SwitchId> way;
  for (const LinkId link : routes[0].route.links) way.push_back(ring->link(link)->to);
  EXPECT_THAT(way, testing::ElementsAre(5, 4, 3, 2));
}

}  // namespace
}  // namespace tryst
