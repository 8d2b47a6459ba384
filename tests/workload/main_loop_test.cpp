#include "workload/loops/main_loop.hpp"

#include <algorithm>

#include <gtest/gtest.h>

#include "sim/random.hpp"

namespace tryst {
namespace {

/// A rank's calls, and where its loop really is.
struct WrittenCalls {
  void call(std::uint32_t place, Time compute = 1_us, Rank peer = 0) {
    calls.push_back({place, peer, compute});
  }
  void swaps(std::uint32_t place, Time compute, int peers) {
    for (int side = 0; side < 6; ++side) {
      call(place, side == 0 ? compute : 1_us, side * peers / 6);
      call(place + 1, 1_us, side * peers / 6);
      call(place + 2);
    }
  }
  void set_up() {
    for (int line = 0; line < 40; ++line) call(90 + line % 2);
    call(92, 500_ms);
  }
  void loop(int steps, auto body) {
    for (int step = 1; step <= steps; ++step) {
      truth.steps.push_back(calls.size());
      body(step);
    }
    truth.end = calls.size();
    call(99, 3_ms);
  }
  void expect_found() const {
    const auto found = find_main_loop(calls).value_or(MainLoop{{0}});
    EXPECT_EQ(found.steps.size(), truth.steps.size());
    EXPECT_EQ(found.steps.front(), truth.steps.front());
    EXPECT_EQ(found.end, truth.end);
  }

  std::vector<LoopCall> calls;
  MainLoop truth;
};

TEST(MainLoop, IsNotTheLoopOverNeighbours) {
  for (const Time compute : {0_us, 1_ms}) {
    for (const int peers : {3, 6}) {
      WrittenCalls rank;
      rank.set_up();
      rank.loop(25, [&](int) {
        rank.swaps(1, compute, peers);
        rank.call(7);
      });
      rank.expect_found();
      EXPECT_EQ(find_main_loop(rank.calls).value_or(MainLoop()).steps, rank.truth.steps);
    }
  }
}

TEST(MainLoop, IsToldByComputeWhereTheCallsAreAllAlike) {
  WrittenCalls rank;
  rank.loop(30, [&](int) { rank.swaps(1, 1_ms, 1); });
  const auto found = find_main_loop(rank.calls).value_or(MainLoop());
  EXPECT_EQ(found.steps.size(), 30);
}

TEST(MainLoop, CountsStepsAndNotTheirRareVariants) {
  for (const int steps : {100, 250}) {
    WrittenCalls rank;
    rank.set_up();
    rank.swaps(20, 2_ms, 3);
    rank.call(93);
    rank.loop(steps, [&](int step) {
      rank.swaps(step % 20 == 0 ? 10 : 1, 5_us, 3);
      rank.swaps(20, step % 20 == 0 ? 1_ms : 200_us, 3);
      if (step % 50 == 0) rank.call(30);
    });
    rank.expect_found();
  }
}

TEST(MainLoop, LeavesOutAWarmUp) {
  WrittenCalls rank;
  for (int step = 0; step < 3; ++step) rank.swaps(1, 100_us, 6);
  rank.set_up();
  rank.loop(40, [&](int) { rank.swaps(1, 100_us, 6); });
  rank.expect_found();
}

TEST(MainLoop, AllowsPeersThatChange) {
  WrittenCalls rank;
  rank.loop(50, [&](int step) {
    rank.call(1, 1_ms, step);
    rank.call(2);
  });
  rank.expect_found();
}

TEST(MainLoop, IsAbsentFromCallsThatDoNotRepeat) {
  WrittenCalls rank;
  EXPECT_FALSE(find_main_loop(rank.calls));
  for (std::uint32_t place = 0; place < 20; ++place) rank.call(place / 2);
  EXPECT_FALSE(find_main_loop(rank.calls));
}

TEST(MainLoop, OfRandomBodiesIsFoundWhole) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::vector<LoopCall> body(2 + random.below(12));
    for (std::uint32_t place = 0; LoopCall & call : body) {
      call = {place++, static_cast<Rank>(random.below(4)), 10_us * (1 + random.below(30))};
    }
    WrittenCalls rank;
    rank.set_up();
    rank.loop(static_cast<int>(20 + random.below(80)), [&](int) {
      for (const auto& [place, peer, compute] : body) {
        rank.call(place, compute * (random.below(200) == 0 ? 5 : 1), peer);
      }
    });
    rank.expect_found();
  }
}

TEST(MainLoop, OfRandomCallsIsInOrder) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    WrittenCalls rank;
    for (auto left = random.below(80); left > 0; --left) {
      rank.call(static_cast<std::uint32_t>(random.below(1 + seed % 6)), 1_us * random.below(3));
    }
    const auto found = find_main_loop(rank.calls);
    if (!found) continue;
    EXPECT_EQ(std::ranges::adjacent_find(found->steps, std::greater_equal()), found->steps.end());
    EXPECT_LT(found->steps.back(), found->end) << seed;
    EXPECT_LE(found->end, rank.calls.size());
  }
}

}  // namespace
}  // namespace tryst
