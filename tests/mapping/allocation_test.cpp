#include "mapping/allocation.hpp"

#include <set>

#include "mapping/node_list.hpp"
#include "tests/mapping/machines.hpp"
#include "tests/support/support.hpp"

namespace tryst {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string allocated(const AllocationRequest& request) {
  return format_node_list(allocate(request, *small_dragonfly()).nodes);
}

TEST(Allocation, PoliciesPassOverOtherJobs) {
  const std::vector<NodeId> taken{0, 2};
  EXPECT_EQ(allocated({"compact", 4, 0, taken}), "1,3-5");
  EXPECT_EQ(allocated({"round-robin", 6, 0, taken}), "1,3,8-9,16,24");
  EXPECT_EQ(allocated({"all", 1, 0, taken}), "1,3-31");
}

TEST(Allocation, ByGroupTakesWholeGroupsAndScatteredDoesNot) {
  const auto groups_used = [](const std::string& policy, std::uint64_t seed) {
    std::set<NodeId> groups;
    for (NodeId node : allocate({policy, 16, seed}, *small_dragonfly()).nodes)
      groups.insert(node / 8);
    return groups.size();
  };
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    EXPECT_EQ(groups_used("by-group", seed), 2);
    EXPECT_GT(groups_used("scattered", seed), 2);
  }
}

TEST(Allocation, ABoxIsTheFirstFreeOne) {
  const auto torus = torus_of({4, 4});
  const std::vector<NodeId> taken{5};
  const Allocation box = allocate({"2x2", 4, 0, taken}, *torus);
  EXPECT_THAT(box.nodes, ElementsAre(2, 3, 6, 7));
  EXPECT_THAT(shape_of(box.nodes, *torus), ElementsAre(2, 2));
  EXPECT_THAT(shape_of(std::vector<NodeId>{2, 3, 6}, *torus), ElementsAre(3));
}

TEST(Allocation, ListsKeepTheirOrderAndHostNames) {
  EXPECT_EQ(allocated({"20,4-6", 2}), "20,4-6");
  const Allocation named = allocate({"nid[009-010]", 2}, *small_dragonfly());
  EXPECT_THAT(named.nodes, ElementsAre(9, 10));
  EXPECT_THAT(named.hosts, ElementsAre("nid009", "nid010"));
  const ScratchFolder folder;
  EXPECT_EQ(allocated({folder.write("hosts", "n7 slots=2\r\nn7\r\n# spare\r\nn3\r\n"), 2}), "7,3");
}

TEST(Allocation, MistakesAreRefused) {
  const auto error = [](const AllocationRequest& request) {
    return error_of([&] { allocated(request); });
  };
  const std::vector<NodeId> taken{1};
  EXPECT_THAT(error({"scatered", 2}), HasSubstr("did you mean \"scattered\""));
  EXPECT_THAT(error({"compact", 33}), HasSubstr("needs 33 nodes, but the machine has 32"));
  EXPECT_THAT(error({"0-2", 4}), HasSubstr("it has 3 nodes, but the job needs 4"));
  EXPECT_THAT(error({"0-2", 2, 0, taken}), HasSubstr("node 1 belongs to another job"));
  EXPECT_THAT(error({"a1,a01", 2}), HasSubstr("a1 and a01 are both node 1"));
  EXPECT_THAT(error({"a1,b2", 2}), HasSubstr("cannot tell where both aN and bN are"));
  EXPECT_THAT(error({"2x8x2", 2}), HasSubstr("does not fit"));
}

}  // namespace
}  // namespace tryst
