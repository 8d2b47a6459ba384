// Hand-worked times. In microseconds, a packet takes 1 and 1,000 bytes take 1 more.
#include "tests/protocols/rig.hpp"

namespace tryst {
namespace {

using testing::ElementsAre;

TEST(MemoryCosts, APayloadAboveTheInlineLimitIsFetchedAndKeepsItsPlace) {
  Rig rig;
  rig.nic.inline_limit = 500_B;
  rig.nic.fetch_latency = 3_us;
  EXPECT_THAT(rig.finishes(by_rank({"send(1, 500)", "recv(0, 500)"})), ElementsAre(0, 1.5));
  EXPECT_THAT(rig.finishes(by_rank({"send(1, 1000) send(1, 0)",
                                    "assert(recv(0, 1000).bytes == 1000) recv(0, 1000)"})),
              ElementsAre(0, 5));
}

TEST(MemoryCosts, BothSidesCopyAnEagerPayload) {
  Rig rig;
  rig.mpi.eager_copy_bandwidth = Rate(0.5e9);
  EXPECT_THAT(rig.finishes(by_rank({"send(1, 1000)", "recv(0, 1000)"})), ElementsAre(2, 6));
}

TEST(MemoryCosts, ASendersTailDoesNotDelayItsPacket) {
  Rig rig;
  rig.ranks_per_node = 2;
  rig.shared_memory = {
      .latency = 1_us, .send_tail = 5_us, .inline_limit = 32_B, .fetch_cost = 2_us};
  EXPECT_THAT(rig.finishes(by_rank({"send(1, 32)", "recv(0, 32)"})), ElementsAre(5, 1));
  EXPECT_THAT(rig.finishes(by_rank({"send(1, 33)", "recv(0, 33)"})), ElementsAre(5, 3));
}

TEST(MemoryCosts, WhatDoesNotFitInTheCacheTakesLonger) {
  Rig rig;
  rig.ranks_per_node = 2;
  rig.shared_memory.single_copy_bandwidth = Rate(1e9);
  rig.mpi.cache_size = 20'000_B;
  rig.mpi.cache_miss_bandwidth = Rate(0.5e9);
  EXPECT_EQ(rig.finishes(by_rank({"send(1, 10000)", "recv(0, 10000)"}))[1], 10);
  EXPECT_EQ(rig.finishes(by_rank({"send(1, 15000)", "recv(0, 15000)"}))[1], 15 + 10);
}

TEST(MemoryCosts, AReductionHasASetUp) {
  Rig rig;
  rig.mpi.reduce_setup = 4_us;
  EXPECT_EQ(rig.finishes("reduce(1000, { algorithm = 'linear' })")[0], 2 + 4);
}

}  // namespace
}  // namespace tryst
