#include <cmath>
#include <set>

#include "sim/random.hpp"
#include "study/diagnosis/correlation.hpp"
#include "study/diagnosis/learning.hpp"
#include "study/diagnosis/mapping_source.hpp"
#include "tests/what_if/command_test.hpp"

namespace tryst {
namespace {

using testing::HasSubstr;

TEST(RankCorrelation, AgreesWithArithmetic) {
  using Values = std::vector<double>;
  // 1 - 6 x (1 + 1) / (4 x 15)
  EXPECT_DOUBLE_EQ(*rank_correlation(Values{1, 2, 3, 4}, Values{10, 300, 20, 4000}), 0.8);
  EXPECT_DOUBLE_EQ(*rank_correlation(Values{1, 1, 2}, Values{3, 2, 1}), -std::sqrt(0.75));
  EXPECT_FALSE(rank_correlation(Values{1, 1}, Values{1, 2}));
}

std::vector<MappingSample> samples_with(std::uint64_t seed, const auto& seconds_of) {
  Random random(seed);
  std::vector<MappingSample> samples(80);
  for (MappingSample& sample : samples) {
    for (double& feature : sample.features) feature = 1 + 9 * random.fraction();
    sample.time = Time::from_seconds(seconds_of(sample.features, random));
  }
  return samples;
}

TEST(Learning, FindsTheFeaturesThatMadeTheTime) {
  const auto law = [](const NetworkFeatures& f, Random&) { return f[3] * f[3] * f[1]; };
  const auto samples = samples_with(1, law);
  const Learning learning = learn_from(samples);
  EXPECT_THAT(learning.settings.features, testing::ElementsAre(3, 1));
  const HeldOutScore score = score_of(TimeModel(samples, learning.settings), samples_with(2, law));
  EXPECT_GT(score.correlation, 0.99);
  EXPECT_LT(score.hop_bytes_correlation, 0.4);
}

TEST(Learning, ExplainsNothingOfPureChance) {
  const auto chance = [](const NetworkFeatures&, Random& random) { return 1 + random.fraction(); };
  EXPECT_LT(learn_from(samples_with(3, chance)).explained, 0.25);
}

TEST(NetworkFeatures, AreThoseWorkedByHand) {
  const Scenario ring = prepare({.workload = "ring",
                                 .machine = {"torus",
                                             {{"topology.dims", "8"},
                                              {"network.link_bandwidth", "1000B/s"},
                                              {"network.injection_bandwidth", "2000B/s"}}},
                                 .ranks = 8});
  // The two share the link from 1 to 2.
  const TrafficMatrix traffic{8, {{0, 2, 1000_B}, {1, 3, 3000_B}}};
  const double first = 0.5 + 1 + 4 + 0.5;
  const double second = 1.5 + 4 + 3 + 1.5;
  EXPECT_EQ(features_of(ring, traffic, ring.placement),
            (NetworkFeatures{8000, 4, 4, 1.5, (first + 3 * second) / 4, second, 4000, 2}));
}

TEST(MappingSource, SeatsEveryRankOnceOnTheJobsNodes) {
  for (const std::int64_t ranks : {1, 7, 22, 24}) {
    const Scenario scenario = prepare({.workload = "ring",
                                       .machine = {"torus"},
                                       .ranks = ranks,
                                       .ranks_per_node = 3,
                                       .allocation = "scattered"});
    const MappingSource source(scenario);
    for (std::uint64_t number = 0; number < 50; ++number) {
      const Placement placement = source.at(number);
      EXPECT_EQ(std::set(placement.begin(), placement.end()).size(), ranks);
      EXPECT_LT(std::ranges::max(placement, {}, &Seat::slot).slot, 3);
      EXPECT_THAT(nodes_of(placement), testing::IsSubsetOf(nodes_of(scenario.placement)));
    }
  }
}

class DiagnoseCommand : public CommandTest {};

TEST_F(DiagnoseCommand, OrdersMappingsThatItHasNotSeen) {
  const std::string job =
      "halo -m torus --set topology.dims=6x6 -n 36 -p dimensions=2 -p size=1MiB -p iterations=1 ";
  const auto json =
      json_of("tryst diagnose " + job +
              "--samples 120 --rank random block --unseen 5 -o best.map --csv all.csv");
  EXPECT_EQ(json["held_out"]["mappings"], 30);
  EXPECT_GT(json["held_out"]["rank_correlation"], 0.9);
  EXPECT_EQ(json["ranking"].size(), 7);
  EXPECT_EQ(json["ranking"][0]["name"], "block");
  EXPECT_EQ(json_of("tryst run " + job + "--map best.map")["time_s"], json["ranking"][0]["time_s"]);
  EXPECT_EQ(shell("grep -c ,true all.csv").out, "30\n");
}

TEST_F(DiagnoseCommand, SaysWhenThereIsNothingToLearn) {
  EXPECT_THAT(shell("tryst diagnose ring -n 8").out, HasSubstr("differ too little"));
  EXPECT_THAT(refusal_of("tryst diagnose ring --samples 1000000"), HasSubstr("from 20 to"));
  EXPECT_THAT(refusal_of("tryst diagnose ring --rank missing.map"), HasSubstr("missing.map"));
}

}  // namespace
}  // namespace tryst
