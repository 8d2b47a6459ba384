#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"
#include "tests/support/support.hpp"

namespace tryst {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class RunCommand : public testing::Test {
 protected:
  RunCommand() {
    folder.write("m.toml", R"([node]
cores = 2
[topology]
kind = "torus"
dims = [4]
[network]
latency = "1us"
hop_latency = "100ns"
link_bandwidth = "1GB/s"
[mpi]
send_overhead = "200ns"
eager_limit = "4kB"
)");
    folder.write("one.lua", R"(local size = param("size", "1kB")
if rank == 0 then compute("10us") send(2, size) end
if rank == 2 then recv(0, size) end
)");
  }

  Outcome run(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"run", "-m", "m.toml"});
    return run_tryst(arguments, folder.path());
  }

  ScratchFolder folder;
};

TEST_F(RunCommand, JsonHasTheHandWorkedFigures) {
  const Outcome outcome =
      run({"one.lua", "--json", "--per-rank", "-p", "size=2kB", "--set", "network.latency=3us"});
  ASSERT_EQ(outcome.status, 0) << outcome;
  const auto json = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(json["format"], 1);
  EXPECT_DOUBLE_EQ(json["time_s"].get<double>(), (10 + 0.2 + 3 + 2 * 0.1 + 2) * 1e-6);
  EXPECT_EQ(json["messages"], 1);
  EXPECT_EQ(json["bytes"], 2000);
  EXPECT_EQ(json["hop_bytes"], 4000);
  EXPECT_EQ(json["finish_s"], nlohmann::json({10.2e-6, 0, 15.4e-6, 0}));
  EXPECT_EQ(json["protocols"]["eager"]["bytes"], 2000);
  EXPECT_EQ(outcome.err, "");
}

TEST_F(RunCommand, TheReportHasUnits) {
  const std::string report = run({"one.lua"}).out;
  EXPECT_THAT(report, HasSubstr("one.lua: 4 ranks on 4 nodes of m.toml"));
  EXPECT_THAT(report, ContainsRegex("Time +12.4 us"));
  EXPECT_THAT(report, ContainsRegex("compute +2.5 us"));
  EXPECT_THAT(report, ContainsRegex("eager +1 +1000 B"));
  EXPECT_THAT(report, ContainsRegex("Busiest link +1000 B .* busy 8.1% of the time at 1 GB/s"));
}

TEST_F(RunCommand, ShowsAlgorithmsOnRequest) {
  EXPECT_THAT(run({"allreduce"}).out, testing::Not(HasSubstr("recursive_doubling")));
  EXPECT_THAT(run({"allreduce", "--algorithms"}).out, HasSubstr("recursive_doubling"));
}

TEST_F(RunCommand, WarningsGoToStderrAndIntoJson) {
  folder.write("lost.lua", "if rank == 0 then send(1, 8) end");
  const Outcome outcome = run({"lost.lua", "--json"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("warning: lost.lua:1"));
  EXPECT_EQ(nlohmann::json::parse(outcome.out)["warnings"].size(), 1);
}

TEST_F(RunCommand, ADeadlockExits3AndReportsNoTime) {
  EXPECT_EQ(run({"ring", "-p", "form=send_first", "-p", "size=4000"}).status, 0);
  const Outcome outcome = run({"ring", "-p", "form=send_first", "-p", "size=4001", "--json"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("ring.lua:"));
}

TEST_F(RunCommand, BadInputExits2WithItsCause) {
  folder.write("a.goal", "num_ranks 1\nrank 0 {\n}\n");
  folder.write("bad.lua", "\nerror('no')");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{}, "WORKLOAD is required"},
      {{"rinng"}, "did you mean \"ring\"?"},
      {{"ring", "halo"}, "\"halo\" is one argument too many"},
      {{"ring", "--per-rnak"}, "did you mean \"--per-rank\"?"},
      {{"absent.lua"}, "absent.lua: cannot read it"},
      {{"bad.lua"}, "bad.lua:2"},
      {{"halo", "-p", "compute=5000000s", "-p", "iterations=2"}, "halo.lua:"},
      {{"ring", "-n", "many"}, "\"many\" is not a whole number"},
      {{"ring", "-n", "0"}, "at least one rank"},
      {{"ring", "-n", "4000000000"}, "--limit ranks="},
      {{"ring", "--limit", "ranks=3"}, "4 ranks pass the limit of 3"},
      {{"ring", "--limit", "rank=3"}, "did you mean \"ranks\"?"},
      {{"ring", "--ppn", "3"}, "m.toml:2: 3 ranks on a node are more than its 2 cores"},
      {{"ring", "-n", "9"}, "m.toml:2: 9 ranks are more than the machine's 8 cores"},
      {{"ring", "-n", "8"},
       "m.toml:5: 8 ranks at 1 per node do not fit on the machine's 4 nodes; try --ppn 2"},
      {{"ring", "--set", "latency"}, "--set: \"latency\" is not KEY=VALUE"},
      {{"ring", "--set", "network.latency=1"}, "--set: network.latency: \"1\" needs a unit"},
      {{"a.goal", "-n", "2"}, "a.goal: it has 1 rank, but -n asks for 2"},
      {{"a.goal", "-p", "size=1"}, "-p size is for a pattern"},
  };
  for (const auto& [arguments, cause] : cases) {
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 2) << outcome;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

TEST_F(RunCommand, APrintedPatternRunsLikeTheBuiltInOne) {
  const auto list = nlohmann::json::parse(run_tryst({"patterns", "--json"}).out);
  EXPECT_GE(list["patterns"].size(), 8);
  EXPECT_THAT(run_tryst({"patterns"}).out, HasSubstr("size=8KiB"));
  folder.write("copy.lua", run_tryst({"patterns", "halo"}).out);
  EXPECT_EQ(nlohmann::json::parse(run({"copy.lua", "--json"}).out)["time_s"],
            nlohmann::json::parse(run({"halo", "--json"}).out)["time_s"]);
}

}  // namespace
}  // namespace tryst
