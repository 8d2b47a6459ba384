#include <array>

#include "tests/collectives/world.hpp"
#include "tests/support/support.hpp"

namespace tryst {
namespace {

CollectiveCall allreduce_by(const std::string& algorithm, Bytes size, int radix = 0) {
  return {.kind = CollectiveKind::allreduce, .size = size, .algorithm = algorithm, .radix = radix};
}

TEST(Counts, AllreduceOnEightRanksSendsWhatOpenMpiDoes) {
  TestWorld world(in_blocks(8));
  EXPECT_EQ(total_of(world.traffic(allreduce_by("recursive_doubling", 256_KiB))).messages, 24);
  EXPECT_EQ(total_of(world.traffic(allreduce_by("rabenseifner", 256_KiB))).messages, 48);
  EXPECT_EQ(total_of(world.traffic(allreduce_by("ring", 256_KiB))).messages, 112);
  EXPECT_EQ(total_of(world.traffic(allreduce_by("ring", 28_B))).messages, 24);
}

TEST(Counts, RecursiveMultiplyingMovesWhatMpichDoes) {
  TestWorld world(in_blocks(9));
  for (const auto& [radix, mebibytes] : {std::pair(2, 26), {3, 36}, {9, 72}}) {
    EXPECT_EQ(total_of(world.traffic(allreduce_by("recursive_multiplying", 1_MiB, radix))),
              (Volume{mebibytes, std::int64_t{mebibytes} << 20}));
  }
}

TEST(Counts, RecursiveMultiplyingFollowsItsFormula) {
  for (Rank ranks = 1; ranks <= 70; ++ranks) {
    TestWorld world(in_blocks(ranks));
    for (const int k : {2, 3, 4, 5, 8, 64, 2'000'000'000}) {
      std::int64_t power = 1;
      int rounds = 0;
      for (; power * k <= ranks; power *= k) ++rounds;
      EXPECT_EQ(total_of(world.traffic(allreduce_by("recursive_multiplying", 8_B, k))).messages,
                power * (k - 1) * rounds + 2 * (ranks - power));
    }
  }
}

TEST(Schedules, OfRingsAndPairsHoldAFewStepsAtATime) {
  TestWorld world(in_blocks(4096));
  const CollectiveCall pairwise{
      .kind = CollectiveKind::alltoall, .size = 8_B, .algorithm = "pairwise"};
  for (const CollectiveCall& call : {allreduce_by("ring", 1_MiB), pairwise}) {
    Schedule schedule = world.planner.plan(call, world.comm, 7);
    int stages = 0;
    for (; const Stage* stage = schedule.next(); ++stages) ASSERT_LE(stage->steps.capacity(), 3);
    EXPECT_GE(stages, 4095);
  }
}

TEST(Schedules, PostTheReceiveOfAnExchangeFirst) {
  TestWorld world(in_blocks(2));
  const auto first_message = [&](const CollectiveCall& call) {
    Schedule schedule = world.planner.plan(call, world.comm, 0);
    return schedule.next()->steps.at(1).kind;
  };
  EXPECT_EQ(first_message(allreduce_by("recursive_doubling", 8_B)), Step::Kind::recv);
  EXPECT_EQ(first_message(allreduce_by("recursive_multiplying", 8_B)), Step::Kind::send);
}

/// 4 nodes of 2 sockets of 2 NUMA domains of 2 cores, with ranks dealt by `core_of`.
std::vector<Locality> bound_by(Rank (*core_of)(Rank)) {
  std::vector<Locality> localities;
  for (Rank rank = 0; rank < 32; ++rank) {
    const Rank core = core_of(rank);
    localities.push_back({core / 8, core % 8, static_cast<std::int16_t>(core % 8 / 4),
                          static_cast<std::int16_t>(core % 8 / 2)});
  }
  return localities;
}

/// The bytes that cross between nodes, only between sockets, and only between NUMA domains.
std::array<std::int64_t, 3> crossings(TestWorld& world, const CollectiveCall& call) {
  std::array<std::int64_t, 3> bytes{};
  for (const auto& [pair, volume] : world.traffic(call)) {
    const Locality& a = world.localities[pair.first];
    const Locality& b = world.localities[pair.second];
    if (a.node == b.node && a.numa == b.numa) continue;
    bytes[a.node != b.node ? 0 : a.socket != b.socket ? 1 : 2] += volume.bytes;
  }
  return bytes;
}

TEST(Hierarchical, CrossesEachBoundaryOnceWhateverTheBinding) {
  for (Rank (*core_of)(Rank) :
       {+[](Rank r) { return r; }, +[](Rank r) { return r % 4 * 8 + r / 4; },
        +[](Rank r) { return r * 13 % 32; }}) {
    TestWorld world(bound_by(core_of));
    CollectiveCall call{
        .kind = CollectiveKind::bcast, .root = 5, .size = 100_B, .algorithm = "hierarchical"};
    EXPECT_THAT(crossings(world, call), testing::ElementsAre(3 * 100, 4 * 100, 8 * 100));
    call.kind = CollectiveKind::reduce;
    EXPECT_EQ(crossings(world, call)[0], 3 * 100);
    call.kind = CollectiveKind::allgather;
    EXPECT_EQ(crossings(world, call)[0], 4 * 24 * 100);
  }
}

TEST(Hierarchical, ALeaderServesItsNodeWhileTheNextSegmentArrives) {
  TestWorld world(in_blocks(4, 2));
  const CollectiveCall call{
      .kind = CollectiveKind::bcast, .size = 128_KiB, .algorithm = "hierarchical"};
  Schedule schedule = world.planner.plan(call, world.comm, 2);
  schedule.next();
  using testing::_;
  EXPECT_THAT(
      schedule.next()->steps,
      testing::ElementsAre(testing::FieldsAre(Step::Kind::recv, _, 0, _, _, 64_KiB, _, _, _),
                           testing::FieldsAre(Step::Kind::send, _, 3, _, _, 64_KiB, _, _, _)));
}

TEST(Smp, SendsBetweenNodesOnlyFromTheirLowestRanks) {
  TestWorld world(in_blocks(16, 4));
  std::int64_t messages = 0;
  for (const auto& [pair, volume] : world.traffic(allreduce_by("", 8_B))) {
    if (pair.first / 4 == pair.second / 4) continue;
    EXPECT_EQ(pair.first % 4 + pair.second % 4, 0);
    messages += volume.messages;
  }
  EXPECT_EQ(messages, 4 * 2);
}

TEST(Smp, FindsTheNodesOfASubCommunicator) {
  TestWorld world(in_blocks(8, 4));
  world.comm = Communicator(CommId{1}, {7, 0, 6, 1}, {});
  const Traffic traffic = world.traffic(allreduce_by("smp", 8_B));
  using testing::Key;
  EXPECT_THAT(traffic, testing::ElementsAre(Key(std::pair(0, 1)), Key(std::pair(0, 2)),
                                            Key(std::pair(1, 0)), Key(std::pair(1, 3)),
                                            Key(std::pair(2, 0)), Key(std::pair(3, 1))));
}

}  // namespace
}  // namespace tryst
