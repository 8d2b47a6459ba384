#include "study/link_loads.hpp"

#include "tests/support/support.hpp"

namespace tryst {
namespace {

TEST(LinkLoads, AMatrixLoadsTheLinksOfItsRoutes) {
  const ScratchFolder folder;
  const auto machine = folder.write("ring.toml", R"(format = 1
[topology]
kind = "torus"
dims = [8]
[network]
link_bandwidth = "1GB/s"
)");
  const auto matrix = folder.write("traffic.csv", "0,2,1000\n1,3,500\n");
  const LinkLoads loads = steady_link_loads(prepare({.workload = matrix, .machine = {machine}}), 1);

  ASSERT_EQ(loads.busiest.size(), 1);
  EXPECT_EQ(loads.busiest[0].name, "switch (1) -> switch (2)");
  EXPECT_EQ(loads.bottleneck, 1500_ns);
  EXPECT_EQ(loads.classes.back().links, 3);
  EXPECT_EQ(loads.classes.back().total, 2 * 1500_B);
}

}  // namespace
}  // namespace tryst
