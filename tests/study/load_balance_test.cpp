#include <algorithm>

#include "sim/random.hpp"
#include "study/simulate.hpp"
#include "tests/support/support.hpp"
#include "workload/pattern.hpp"

namespace tryst {
namespace {

/// One rank on each node of a ring, where messages are free unless a test says otherwise. The
/// objects form a ring too, and a cold one takes 1 ms.
class LoadBalance : public testing::Test {
 protected:
  static constexpr std::array all_balancers{"none", "greedy", "refine", "topology", "hierarchical"};

  JobResult run(const std::string& balancer, PatternParameters parameters = {}) const {
    parameters.insert(usual.begin(), usual.end());
    parameters.insert({{"balancer", balancer}, {"dims", std::to_string(ranks)}});
    return run(load_pattern(find_builtin_pattern("load_balance")->source(), parameters));
  }

  JobResult run(const Workload& workload) const {
    Machine machine;
    machine.topology.kind = TopologyKind::torus;
    machine.topology.dims = {ranks};
    machine.network.injection_bandwidth = rate;
    Placement placement;
    for (Rank rank = 0; rank < ranks; ++rank) placement.push_back({rank, 0});
    return simulate(workload, machine, placement, {.job = {.seed = seed}}).job;
  }

  /// The mean time of the ten steps after the first.
  double balanced_step_ms(const std::string& balancer, PatternParameters parameters = {}) const {
    const Time whole = run(balancer, parameters).time;
    parameters["iterations"] = "1";
    return (whole - run(balancer, parameters).time).seconds() * 1e3 / 10;
  }

  PatternParameters usual{{"objects", "4"},     {"compute", "1ms"}, {"spread", "0"},
                          {"drift", "0"},       {"size", "0"},      {"decision", "0s"},
                          {"iterations", "11"}, {"tolerance", "0"}};
  Rank ranks = 4;
  Rate rate;
  std::uint64_t seed = 0;
};

TEST_F(LoadBalance, HopsAreThoseOfTheRing) {
  ranks = 8;
  const JobResult result = run(load_pattern({"test.lua", "compute(hops(1, rank) * 1e-3)"}));
  std::vector<Time> times;
  std::ranges::transform(result.ranks, std::back_inserter(times), &RankResult::finish);
  EXPECT_THAT(times, testing::ElementsAre(1_ms, 0_ms, 1_ms, 2_ms, 3_ms, 4_ms, 3_ms, 2_ms));
}

// Eight objects in a row take 2 ms, so one rank has four of them wherever the row starts. The mean
// is (8 x 2 + 8) / 4.
TEST_F(LoadBalance, AStepFallsFromTheGreatestLoadToTheMean) {
  usual.insert({{"hot", "0.5"}, {"peak", "2"}});
  for (seed = 0; seed < 8; ++seed) {
    for (const std::string balancer : all_balancers) {
      EXPECT_NEAR(balanced_step_ms(balancer), balancer == "none" ? 8 : 6, 1e-6) << balancer;
    }
  }
}

// One object takes 3 ms. The loads are 6 and 4, and one cold object evens them.
TEST_F(LoadBalance, DecidingAndMigratingTakeTime) {
  ranks = 2;
  rate = Rate(1e9);
  usual.insert({{"hot", "0.125"}, {"peak", "3"}, {"state", "2MB"}});
  // An allreduce of 8 B ends each step. Four loads go to rank 0, and one move and a count come
  // back.
  const Bytes control = 11 * (2 * 8_B) + 4 * 16_B + 2 * 16_B;
  const JobResult result = run("refine");
  EXPECT_EQ(result.bytes, 2000000_B + control);
  EXPECT_NEAR(result.time.seconds(), 6e-3 + 2e-3 + 10 * 5e-3, 1e-6);
  // Sorting two ranks takes one comparison, and four objects four or five.
  EXPECT_THAT(run("refine", {{"decision", "1ms"}}).time - result.time, testing::AnyOf(5_ms, 6_ms));
}

TEST_F(LoadBalance, TheTopologyAwareBalancerPicksTheNextRank) {
  ranks = 8;
  usual.insert({{"hot", "0.03125"}, {"peak", "3"}});
  Bytes blind;
  for (seed = 0; seed < 8; ++seed) {
    const auto migrated = [&](const std::string& balancer) {
      return run(balancer, {{"tolerance", "0.2"}, {"state", "1000"}}).hop_bytes -
             run(balancer, {{"tolerance", "0.2"}, {"state", "0"}}).hop_bytes;
    };
    EXPECT_EQ(migrated("topology"), 1000_B);
    blind += migrated("refine");
  }
  EXPECT_GT(blind, 8 * 1000_B);
}

// Of 256 objects, 128 take 2 ms: the mean is 24, and refining within four ranks would leave 32.
TEST_F(LoadBalance, GroupsTradeObjectsUntilEachRankIsWithinOneOfTheMean) {
  ranks = 16;
  for (seed = 0; seed < 8; ++seed) {
    EXPECT_LE(balanced_step_ms("hierarchical",
                               {{"objects", "16"}, {"hot", "0.5"}, {"peak", "2"}, {"group", "4"}}),
              24 + 2 + 1e-6);
  }
}

TEST_F(LoadBalance, DriftFollowsTheSeedAndSpoilsAnOldBalance) {
  ranks = 8;
  const auto time = [&](const std::string& period) {
    return run("refine", {{"objects", "16"}, {"spread", "0.2"}, {"drift", "2"}, {"period", period}})
        .time;
  };
  const Time first = time("10");
  EXPECT_EQ(time("10"), first);
  EXPECT_LT(time("1"), first);
  seed = 1;
  EXPECT_NE(time("10"), first);
}

TEST_F(LoadBalance, NoBalancerLosesWorkOrAMessage) {
  Random random(1);
  for (seed = 0; seed < 20; ++seed) {
    ranks = 1 + random.below(12);
    const int objects = 2 * (1 + random.below(4));
    const PatternParameters drawn{{"objects", std::to_string(objects)},
                                  {"drift", std::to_string(3 * random.fraction())},
                                  {"period", std::to_string(1 + random.below(5))},
                                  {"group", std::to_string(1 + random.below(5))}};
    for (const std::string balancer : all_balancers) {
      const JobResult result = run(balancer, drawn);
      Time work;
      for (const RankResult& rank : result.ranks) work += rank.reasons[Reason::compute];
      // Half the objects take 4 ms, in each of 11 steps.
      EXPECT_NEAR(work.seconds(), 11 * ranks * objects * 2.5e-3, 1e-9) << balancer << seed;
      EXPECT_THAT(result.warnings, testing::IsEmpty());
    }
  }
}

}  // namespace
}  // namespace tryst
