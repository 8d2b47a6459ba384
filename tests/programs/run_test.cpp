// The simulated clock, and a program as the workload of each command.

#include <fmt/format.h>

#include "sim/files/files.hpp"
#include "sim/text.hpp"
#include "tests/programs/with_program.hpp"

namespace tryst {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Running : public testing::Test, protected WithProgram {
 protected:
  void SetUp() override { compile("cases.c"); }

  static std::ptrdiff_t runs_in(const std::string& output) {
    return std::ranges::count(split_lines(output), "worked");
  }
};

TEST_F(Running, ClocksTellSimulatedTime) {
  // Each of 20 messages takes 1 us of latency and 1 us for its bytes. A long one has two more
  // trips.
  EXPECT_THAT(run(timeless(2), {"pingpong", "1024"}).out, StartsWith("0 40.0 40.0\n"));
  EXPECT_THAT(run(timeless(2), {"pingpong", "8192"}).out, StartsWith("0 220.0 220.0\n"));
}

TEST_F(Running, WildcardsAndProbesFollowSimulatedTime) {
  const Outcome outcome = run(timeless(4), {"race"});
  EXPECT_THAT(outcome.out, StartsWith("3 at 1 ms\n2 at 2 ms\n1 at 3 ms\n"));
  EXPECT_EQ(run(timeless(4), {"race"}).out, outcome.out);
}

TEST_F(Running, ComputeIsEachRanksOwnCpuTime) {
  const auto compute_of = [&](const Words& options) {
    return report(options, {"work", "30"})["time_s"].get<double>();
  };
  const double plain = compute_of(classroom(6));
  EXPECT_GE(plain, 0.030);
  EXPECT_LT(plain, 0.060);
  EXPECT_GE(compute_of(classroom(2) + Words{"-p", "compute_scale=10"}), 0.300);
  EXPECT_LT(compute_of(timeless(2)), 2e-6);
  EXPECT_LT(compute_of(classroom(2) + Words{"-p", "compute_scale=0"}), 2e-6);
}

TEST_F(Running, ALoopThatCountsItsPollsTakesTheirTime) {
  EXPECT_NEAR(report(timeless(2), {"count", "100000"})["time_s"], 100'000 * 20e-9, 1e-7);
}

TEST_F(Running, NodesAreTheSimulatedOnes) {
  const Outcome outcome = run(timeless(3) + Words{"--ppn", "2"}, {"node"});
  for (const char* line : {"0: 2 on node0", "1: 2 on node0", "2: 1 on node1"})
    EXPECT_THAT(outcome.out, HasSubstr(line));
}

TEST_F(Running, OnlyRankZeroHasTheInput) {
  const Outcome outcome = run_program(
      {"sh", "-c", R"(echo hello | "$0" run -n 2 --compute none -- sh -c './program input; true')",
       built_file("bin/tryst")},
      folder.path());
  EXPECT_THAT(outcome.out, StartsWith("0 read hello\n1 read nothing\n"));
}

TEST_F(Running, EachRunOfAStudyHasTheInput) {
  folder.write("words", "hello\n");
  const Outcome outcome =
      run_program({"sh", "-c", R"("$0" sweep --vary ranks=2,3 -- ./program input < words)",
                   built_file("bin/tryst")},
                  folder.path());
  EXPECT_EQ(std::ranges::count(split_lines(outcome.out), "0 read hello"), 2) << outcome;
}

TEST_F(Running, AWindowCanBeUsedBeforeAllHaveLeftItsConstructor) {
  EXPECT_THAT(run({"-m", "archer2", "-n", "7", "--ppn", "4", "--compute", "none"}, {"early"}).out,
              StartsWith("xxxxxxx\n"));
}

TEST_F(Running, OtherThreadsMayWorkAndReadTheClock) {
  EXPECT_GT(report(classroom(2), {"threads"})["time_s"], 0.019);
}

TEST_F(Running, ACommunicatorThatNoCallMakesCostsAReplayNothing) {
  report(timeless(4) + Words{"--save-trace", "kept"}, {"self"});
  EXPECT_EQ(json_of(Words{"run", "kept"} + classroom(4))["time_s"], 0);
}

TEST_F(Running, LibrariesAreSetUpInEachRank) {
  folder.write(
      "hello.c",
      "#include <stdio.h>\n__attribute__((constructor)) void hello() { puts(\"worked\"); }");
  ASSERT_EQ(
      run_program({"cc", "-shared", "-fPIC", "hello.c", "-o", "hello.so"}, folder.path()).status,
      0);
  compile("cases.c", built_file("bin/tryst-cc"), {"-Wl,--no-as-needed", "./hello.so"});
  EXPECT_EQ(runs_in(run(timeless(3), {"nothing"}).out), 3);
}

TEST_F(Running, JsonHasTheOutputToItself) {
  const Outcome outcome = run(timeless(2) + Words{"--json"}, {"work", "0"});
  EXPECT_EQ(outcome.err, "worked\n");
  EXPECT_EQ(nlohmann::json::parse(outcome.out)["workload"], "./program work 0");
}

TEST_F(Running, ASavedTraceReplaysAlikeAndUnscaled) {
  const Words options = classroom(3) + Words{"-p", "compute_scale=4", "-p", "interruptions=keep"};
  const nlohmann::json live = report(options + Words{"--save-trace", "kept"}, {"work", "5"});
  const nlohmann::json replayed = json_of(Words{"run", "kept"} + options);
  EXPECT_NEAR(replayed["time_s"], live["time_s"], 1e-7);
  EXPECT_EQ(replayed["sites"][0]["line"], live["sites"][0]["line"]);
}

TEST_F(Running, OnlyMeasuredComputeHasInterruptionsToTakeOut) {
  report(classroom(2) + Words{"--save-trace", "measured"}, {"work", "1"});
  EXPECT_TRUE(json_of({"run", "measured"})["interruptions"].is_object());
  report(timeless(2) + Words{"--save-trace", "exact"}, {"work", "1"});
  EXPECT_FALSE(json_of({"run", "exact"})["interruptions"].is_object());
}

TEST_F(Running, ItsReportIsWithoutInterruptionsUnlessItsCallsDependOnThem) {
  // One of the two ranks is 600 us late in one of 20 steps of 100 us.
  const nlohmann::json settled = report(classroom(2), {"spike", "0"});
  EXPECT_GT(settled["interruptions"]["removed_s"], 0.9 * 600e-6 / 2);
  // A sleep is meant.
  EXPECT_GT(report(classroom(2), {"spike", "2"})["time_s"], 600e-6);
  for (const nlohmann::json& kept :
       {report(classroom(2) + Words{"-p", "interruptions=keep"}, {"spike", "0"}),
        report(classroom(2), {"spike", "1"})}) {
    EXPECT_FALSE(kept.contains("interruptions"));
    EXPECT_GT(kept["time_s"], 20 * 100e-6 + 0.9 * 600e-6);
  }
}

TEST_F(Running, ATruncationThatItToleratesReplays) {
  report(timeless(2) + Words{"--save-trace", "kept"}, {"tolerate"});
  EXPECT_EQ(json_of({"run", "kept"})["bytes"], 2 * 9 * 8);
}

TEST_F(Running, ATraceOfEveryKindOfCallReplays) {
  compile("random.c");
  const nlohmann::json live =
      report(timeless(5) + Words{"--save-trace", "kept"}, {"1", "5", "digests"});
  const nlohmann::json replayed = json_of(Words{"run", "kept"} + classroom(5));
  EXPECT_EQ(replayed["time_s"], live["time_s"]);
  EXPECT_EQ(replayed["bytes"], live["bytes"]);

  compile("standard.c");
  report(timeless(4) + Words{"--save-trace", "kept", "--ppn", "2"}, {});
  EXPECT_GT(json_of(Words{"run", "kept"} + classroom(4))["messages"], 100);
}

TEST_F(Running, OnGpusItGetsTheSameDataByOtherProtocols) {
  compile("random.c");
  const auto protocols = [&](const std::string& parameter) {
    const Words job{"-m", "abci", "-n", "5", "--ppn", "4", "--compute", "none", "-p", parameter};
    return report(job, {"1", "5", parameter})["protocols"].dump();
  };
  protocols("buffer=host");
  EXPECT_THAT(protocols("library=nccl"), HasSubstr("nccl_"));
  EXPECT_EQ(read_text(folder.path() / "library=nccl.4"),
            read_text(folder.path() / "buffer=host.4"));
}

TEST_F(Running, AStudyRunsItOnceForEachNumberOfRanks) {
  const Words work = program({"work", "0"});
  const Outcome sweep = tryst(Words{"sweep", "--vary", "ranks=2,4", "--vary",
                                    "network.latency=1us,2us,3us", "--save-trace", "kept"} +
                              work);
  EXPECT_EQ(runs_in(sweep.out), 2) << sweep;
  EXPECT_EQ(json_of({"trace", "info", "kept-4"})["ranks"], 4);
  for (const Words& command : {Words{"advise"},
                               {"map", "-o", "found.map"},
                               {"run", "--versus", "--set network.latency=9us", "--diagram"}}) {
    const Outcome outcome = tryst(command + Words{"-m", "torus", "-n", "4"} + work);
    EXPECT_EQ(outcome.status, 0) << outcome;
    EXPECT_EQ(runs_in(outcome.out), 1) << outcome;
  }
}

TEST_F(Running, ARunThatDeadlocksIsComparedWithOneThatDoesNot) {
  const Outcome outcome = run(
      timeless(2) + Words{"--versus", "--set mpi.eager_limit=8KiB", "--diagram"}, {"swap", "8192"});
  EXPECT_EQ(outcome.status, 3);
  // The bytes, the latency, and the barrier's one message.
  EXPECT_THAT(outcome.out, HasSubstr("10 us"));
}

}  // namespace
}  // namespace tryst
