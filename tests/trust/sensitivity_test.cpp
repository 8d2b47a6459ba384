#include "study/trust/sensitivity.hpp"

#include <atomic>

#include <fmt/format.h>

#include "sim/budget.hpp"
#include "sim/random.hpp"
#include "tests/what_if/command_test.hpp"

namespace tryst {
namespace {

constexpr std::string_view guessed = R"([network]
latency = "1us"
injection_bandwidth = "1GB/s"
routing = "minimal"
[mpi]
match_cost = "10ns"
poll_cost = "0ns"
send_overhead = "5ns"
[shared_memory]
latency = "100ns"
[origin.assumed]
network = "a guess"
mpi = "a guess"
shared_memory = "a guess"
[origin.measured]
mpi.send_overhead = "a benchmark"
)";

constexpr MessageWays network_only{.between_nodes = true};

/// It takes so many latencies, and sends so many kilobytes.
Entrant hockney(int latencies, int kilobytes, std::int64_t messages = 0) {
  const auto time_with = [=](const SettingTexts& settings) {
    Machine machine = parse_machine(guessed, "m.toml");
    set_from_options(machine, settings);
    return machine.network.latency * latencies +
           Bytes(1000) * kilobytes / machine.network.injection_bandwidth;
  };
  return {time_with({}), messages, time_with};
}

Sensitivity varied(std::vector<Entrant> entrants, std::int64_t most_messages = 1'000'000) {
  const Contest contest{.entrants = std::move(entrants), .needed = 2};
  return vary_assumptions(parse_machine(guessed, "m.toml"), network_only, {&contest, 1},
                          most_messages);
}

TEST(AssumedValues, AreTheGuessesThatCanBeScaledAndMet) {
  const Sensitivity result = varied({hockney(10, 0), hockney(5, 0)});
  std::vector<std::string> names;
  std::ranges::transform(result.varied, std::back_inserter(names), &ValueGroup::name);
  EXPECT_THAT(names, testing::ElementsAre("network.latency", "network.injection_bandwidth",
                                          "mpi.match_cost"));
  EXPECT_THAT(result.mattering, testing::ElementsAre("network.latency"));
  EXPECT_THAT(result.unvariable, testing::ElementsAre("network.routing", "mpi.poll_cost"));
  EXPECT_FALSE(result.contests[0].upset);
  EXPECT_DOUBLE_EQ(result.contests[0].speedups[1].least, 2);
}

TEST(AssumedValues, ACloseWinnerLoses) {
  // 10 us against 8 us. With half the latency, the first takes 5 us; with half the rate, the
  // second 16.
  const ContestResult result = varied({hockney(10, 0), hockney(0, 8)}).contests[0];
  ASSERT_TRUE(result.upset);
  EXPECT_EQ(result.upset->entrant, 0);
  EXPECT_NEAR(result.upset->gain, 3.0 / 8, 1e-9);
  EXPECT_NEAR(result.speedups[1].least, 5.0 / 8, 1e-9);
  EXPECT_NEAR(result.speedups[1].most, 2.5, 1e-9);
}

TEST(AssumedValues, AWinnerThatDeadlocksLoses) {
  Entrant fragile = hockney(1, 0);
  fragile.time_with = [](const SettingTexts&) -> Time { throw DeadlockError("stuck"); };
  const ContestResult result = varied({hockney(10, 0), fragile}).contests[0];
  EXPECT_TRUE(result.upset);
  EXPECT_EQ(result.speedups[1].least, 0);
}

TEST(AssumedValues, ABudgetThatEndsLeavesThemUnvaried) {
  Entrant late = hockney(1, 0);
  late.time_with = [](const SettingTexts&) -> Time { throw BudgetSpent(); };
  const Sensitivity result = varied({hockney(10, 0), late});
  EXPECT_FALSE(result.is_complete());
  EXPECT_FALSE(result.contests[0].was_varied());
  EXPECT_EQ(result.omitted.size(), 3);
}

TEST(AssumedValues, TheWorkIsBoundedAndEachIsAccountedFor) {
  Random random(3);
  for (int round = 0; round < 40; ++round) {
    std::atomic<std::int64_t> spent = 0;
    std::vector<Entrant> entrants;
    for (int i = 2 + random.below(3); i > 0; --i) {
      Entrant& entrant = entrants.emplace_back(hockney(i, 1, 1 << random.below(19)));
      entrant.time_with = [&spent, inner = entrant](const SettingTexts& settings) {
        spent += inner.messages;
        return inner.time_with(settings);
      };
    }
    const std::int64_t most = 1 << (12 + random.below(12));
    const Sensitivity result = varied(entrants, most);
    EXPECT_LE(spent, most);
    EXPECT_TRUE(result.is_complete());
    std::size_t keys = 0;
    for (const ValueGroup& group : result.varied) keys += group.keys.size();
    for (const auto& omission : result.omitted) keys += omission.values.keys.size();
    EXPECT_EQ(keys, 3);
  }
}

class VariedStudy : public CommandTest {
 protected:
  VariedStudy() {
    folder.write("m.toml", R"([network]
latency = "10us"
injection_bandwidth = "1GB/s"
[mpi]
library = "openmpi_tcp"
eager_limit = "16KiB"
[origin.assumed]
network = "a guess"
)");
  }
};

TEST_F(VariedStudy, AdviseGivesTheRangeThatRunGives) {
  const std::string job = " overlap -m m.toml -n 2 -p size=2MB -p compute=2ms ";
  const nlohmann::json advice = json_of("tryst advise" + job);
  const std::string remedy = advice["suggestions"][0]["run_options"];
  std::vector<double> gains{advice["suggestions"][0]["gain"].get<double>()};
  for (const char* setting : {"latency=5us", "latency=20us", "injection_bandwidth=0.5GB/s",
                              "injection_bandwidth=2GB/s"}) {
    const std::string run = fmt::format("tryst run{}--set network.{} ", job, setting);
    gains.push_back(1 - json_of(run + remedy)["time_s"].get<double>() /
                            json_of(run)["time_s"].get<double>());
  }
  const nlohmann::json& range = advice["sensitivity"]["suggestions"][0];
  EXPECT_NEAR(range["least_gain"], std::ranges::min(gains), 1e-9);
  EXPECT_NEAR(range["most_gain"], std::ranges::max(gains), 1e-9);
  // Overlap hides the shorter of 2 ms and 2 ms, and then of 2 ms and 1 or 4 ms.
  EXPECT_NEAR(range["most_gain"], 1.0 / 2, 0.02);
  EXPECT_NEAR(range["least_gain"], 1.0 / 3, 0.02);
  EXPECT_EQ(advice["sensitivity"]["gain_survives"], true);
  EXPECT_THAT(shell("tryst advise" + job).out, testing::HasSubstr("1 survives: 3"));
}

TEST_F(VariedStudy, AGainThatRestsOnAnAssumedLimitDoesNotSurvive) {
  folder.write("limit.toml",
               "extends = \"m.toml\"\n[mpi]\neager_limit = \"16KiB\"\n"
               "[origin.assumed]\nmpi = \"a guess\"");
  const std::string line = "tryst advise pingpong -m limit.toml -n 2 -p size=20KiB";
  const nlohmann::json sensitivity = json_of(line)["sensitivity"];
  EXPECT_EQ(sensitivity["gain_survives"], false);
  EXPECT_EQ(sensitivity["suggestions"][0]["least_with"], "mpi.eager_limit doubled");
  EXPECT_THAT(shell(line).out, testing::HasSubstr("1 does not survive"));
}

TEST_F(VariedStudy, TuneDoubtsOnlyTheWinnerNearACrossover) {
  // On 16 ranks, doubling takes 4 L + 4 s/B, and halving 8 L + 15/8 s/B: they meet at 18.8 kB.
  const std::string line =
      "tryst tune allreduce -m m.toml --set mpi.eager_limit=unlimited --mpi openmpi -n 16 "
      "--sizes 8,16KiB";
  const nlohmann::json tuning = json_of(line);
  EXPECT_EQ(tuning["cases"][0]["sensitivity"]["winner_survives"], true);
  EXPECT_EQ(tuning["cases"][1]["sensitivity"]["winner_survives"], false);
  EXPECT_EQ(tuning["sensitivity"]["winner_survives"], false);
  EXPECT_THAT(shell(line).out, testing::HasSubstr("survives in 1 of 2 cases"));
}

TEST_F(VariedStudy, NothingIsClaimedWhereNothingIsAssumed) {
  const nlohmann::json sensitivity = json_of("tryst advise ring -n 4")["sensitivity"];
  EXPECT_TRUE(sensitivity["winner_survives"].is_null());
  EXPECT_TRUE(sensitivity["varied"].empty());
}

}  // namespace
}  // namespace tryst
