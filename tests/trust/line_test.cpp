#include <fmt/format.h>

#include "sim/files/files.hpp"
#include "tests/what_if/command_test.hpp"

namespace tryst {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class TrustLine : public CommandTest {
 protected:
  TrustLine() {
    folder.write("m.toml", R"([network]
latency = "1us"
[shared_memory]
latency = "100ns"
[trust]
checks = [
  ["allreduce", 24, 8, 4, "4.5%", "12%"],
  ["allreduce", 5, 1, 4, "9%", "10%"],
  ["bcast", 6, 16, 1, "7%", "8%"],
  ["barrier", 2, 1, 2, "1%", "2%"],
  ["pingpong", 10, 2, 1, "2%", "30%"],
]
unexplained = ["bcast: <b>1 MiB</b>, 40% too slow"]
)");
  }

  json trust_of(const std::string& options) const {
    return json_of("tryst run -m m.toml " + options)["trust"];
  }

  /// Why the run is unchecked.
  std::string doubt_of(const std::string& options) const {
    const json trust = trust_of(options);
    EXPECT_EQ(trust["checked"], false) << options;
    EXPECT_FALSE(trust.contains("median_error"));
    return trust["note"];
  }
};

TEST_F(TrustLine, GivesTheCheckOfThePatternAndShape) {
  const json trust = trust_of("allreduce -n 32 --ppn 4");
  EXPECT_EQ(trust["checked"], true);
  EXPECT_EQ(trust["median_error"], 0.045);
  EXPECT_EQ(trust["max_error"], 0.12);
  EXPECT_EQ(trust["cases"], 24);
  EXPECT_EQ(trust["note"],
            "median error 4.5%, worst 12.0%, in 24 unfitted cases of allreduce on up to 8 nodes of "
            "4 ranks");
  EXPECT_EQ(trust_of("allreduce -n 4 --ppn 4")["cases"], 5);
}

TEST_F(TrustLine, SaysWhereNoCheckReaches) {
  EXPECT_THAT(doubt_of("alltoall -n 4"), HasSubstr("no check of alltoall"));
  EXPECT_THAT(doubt_of("barrier -n 4"), HasSubstr("stayed within a node"));
  EXPECT_THAT(doubt_of("bcast -n 8 --ppn 4"), HasSubstr("had one rank per node"));
  EXPECT_THAT(doubt_of("allreduce -m dragonfly"), HasSubstr("records no measurement"));
  EXPECT_THAT(trust_of("allreduce -n 128 --ppn 8")["note"], Not(HasSubstr("beyond")));
  EXPECT_THAT(trust_of("allreduce -n 17")["note"], HasSubstr("over twice as many nodes"));
  EXPECT_THAT(trust_of("allreduce -n 18 --ppn 9")["note"],
              HasSubstr("over twice as many ranks per node"));
}

TEST_F(TrustLine, ACheckHoldsForItsOwnBinding) {
  folder.write("m.toml", R"([node]
cores = 4
sockets = 2
[network]
latency = "1us"
[trust]
checks = [["allreduce", 24, 8, 4, "4.5%", "12%", "sockets"]]
)");
  EXPECT_EQ(trust_of("allreduce -n 8 --ppn 4 --bind sockets")["cases"], 24);
  EXPECT_THAT(doubt_of("allreduce -n 8 --ppn 4"), HasSubstr("had another binding"));
}

TEST_F(TrustLine, RecallsWhatTheFitCouldNotExplain) {
  EXPECT_THAT(trust_of("bcast -n 4")["note"], HasSubstr("could not explain bcast: <b>1 MiB"));
  EXPECT_THAT(trust_of("allreduce -n 4")["note"], Not(HasSubstr("explain")));
}

TEST_F(TrustLine, AChangeVoidsOnlyTheChecksThatRestedOnIt) {
  EXPECT_THAT(doubt_of("allreduce -n 4 --set network.latency=2us"),
              HasSubstr("network.latency changed"));
  EXPECT_THAT(doubt_of("allreduce -n 4 --env MPIR_CVAR_ASYNC_PROGRESS=1"),
              HasSubstr("mpi.progress"));
  folder.write("heir.toml", "extends = \"m.toml\"\n[mpi]\nsend_overhead = \"1us\"");
  EXPECT_THAT(doubt_of("allreduce -n 4 -m heir.toml"), HasSubstr("mpi.send_overhead changed"));
  for (const char* options :
       {"allreduce -n 4 --set network.latency=1000ns", "allreduce -n 4 --set nic.list_size=5",
        "allreduce -n 4 --ppn 4 --set network.latency=2us",
        "pingpong -n 2 --set shared_memory.latency=1us",
        "pingpong -n 2 --set collectives.selection=openmpi"}) {
    EXPECT_EQ(trust_of(options)["checked"], true) << options;
  }
}

TEST_F(TrustLine, AScriptIsJudgedByItsCalls) {
  const auto script = [&](const std::string& text) {
    // Its name counts for nothing.
    folder.write("pingpong.lua", text);
    return std::string("pingpong.lua -n 2");
  };
  EXPECT_EQ(trust_of(script("barrier() for i = 1, 50 do allreduce(8) end"))["cases"], 24);
  EXPECT_THAT(doubt_of(script("alltoall(1048576) for i = 1, 50 do allreduce(8) end")),
              AllOf(HasSubstr("no check of alltoall"), HasSubstr("allreduce had a median")));
  EXPECT_THAT(doubt_of(script("wait(iallreduce(8))")), HasSubstr("nonblocking collectives"));
  EXPECT_THAT(doubt_of(script("compute(1e-6)")), HasSubstr("no message"));
  EXPECT_EQ(trust_of(script("local r = { send_init(1 - rank, 8), recv_init(1 - rank, 8) }\n"
                            "for i = 1, 50 do startall(r) waitall(r) end barrier()"))["cases"],
            10);
  const json both = trust_of(script("allreduce(8) sendrecv(1 - rank, 8, 1 - rank, 8)"));
  EXPECT_EQ(both["cases"], 34);
  EXPECT_EQ(both["median_error"], 0.045);
  EXPECT_EQ(both["max_error"], 0.3);
  EXPECT_THAT(doubt_of("rma -n 2"), HasSubstr("one-sided"));
  EXPECT_THAT(doubt_of("threaded -n 2"), HasSubstr("from threads"));
}

TEST_F(TrustLine, TracesAndSchedulesAreJudgedByTheirCalls) {
  EXPECT_EQ(trust_of(shell_word(source_path("tests/fuzz/seeds/goal/ping").string()))["work"],
            "pingpong");
  EXPECT_THAT(trust_of(shell_word(source_path("tests/stored/format1/ring").string()))["note"],
              HasSubstr("pingpong"));
}

TEST_F(TrustLine, WeighingTheCallsChangesNoResult) {
  folder.write("plain.toml", "extends = \"m.toml\"\n[trust]");
  json weighed = json_of("tryst run halo -m m.toml -n 2048 -p iterations=1 --threads 2");
  EXPECT_EQ(weighed, json_of("tryst run halo -m m.toml -n 2048 -p iterations=1 --threads 1"));
  EXPECT_EQ(weighed["time_s"],
            json_of("tryst run halo -m plain.toml -n 2048 -p iterations=1")["time_s"]);
}

TEST_F(TrustLine, EveryCommandHasItOnce) {
  for (const std::string command :
       {"run allreduce", "sweep allreduce --vary size=8,64", "advise allreduce",
        "tune allreduce --sizes 8", "map allreduce --steps 100 -o a.map"}) {
    const std::string line = fmt::format("tryst {} -m m.toml -n 8 --ppn 2", command);
    const json trust = json_of(line)["trust"];
    EXPECT_EQ(trust["median_error"], 0.045) << command;
    EXPECT_EQ(shell(line + " | grep Trust").out,
              fmt::format("Trust: {}.\n", trust["note"].get<std::string>()));
  }
}

TEST_F(TrustLine, ASweepIsAsTrustedAsItsWorstRun) {
  const json checked = json_of("tryst sweep allreduce -m m.toml --ppn 4 --vary ranks=4,16,256");
  EXPECT_EQ(checked["trust"]["median_error"], 0.09);
  EXPECT_THAT(checked["trust"]["note"], HasSubstr("over twice as many nodes"));
  EXPECT_EQ(checked["runs"][1]["trust"]["median_error"], 0.045);

  const json mixed =
      json_of("tryst sweep allreduce -m m.toml -n 4 --vary network.latency=1us,2us --csv s.csv");
  EXPECT_EQ(mixed["trust"]["checked"], false);
  EXPECT_THAT(mixed["trust"]["note"], HasSubstr("1 of 2 runs"));
  const std::string csv = read_text(folder.path() / "s.csv");
  EXPECT_THAT(split_lines(csv),
              testing::ElementsAre(
                  HasSubstr(",error,trust_checked,trust_median_error,trust_max_error,trust_note,"),
                  HasSubstr(",,true,0.045,0.12,\"median error 4.5%"),
                  HasSubstr(",,false,,,unchecked: network.latency changed")));
}

TEST_F(TrustLine, AWayThatWasNeverMeasuredIsSaidAndWarnedOf) {
  folder.write("times.csv",
               "pattern,algorithm,ranks,ppn,size,time_s\npingpong,,2,2,8,8e-7\n"
               "pingpong,,2,2,4096,2.5e-6\npingpong,,2,2,1048576,2.2e-4\n");
  ASSERT_EQ(shell("tryst calibrate -o local.toml --from times.csv").status, 0);
  const Outcome across = shell("tryst run pingpong -m local.toml -n 2 --ppn 1");
  EXPECT_THAT(across.out, HasSubstr("between nodes were never measured"));
  EXPECT_THAT(across.err, HasSubstr("every message goes between nodes"));
  const Outcome partly = shell("tryst run ring -m local.toml -n 4 --ppn 2");
  EXPECT_THAT(partly.out, HasSubstr("never measured"));
  EXPECT_EQ(partly.err, "");
  const Outcome within = shell("tryst run pingpong -m local.toml -n 4 --ppn 2");
  EXPECT_THAT(within.out, Not(HasSubstr("never measured")));
  EXPECT_EQ(within.err, "");
  for (const char* command : {"sweep pingpong --vary size=8,64", "advise pingpong", "tune barrier",
                              "map pingpong --steps 10 -o p.map"}) {
    EXPECT_THAT(shell(fmt::format("tryst {} -m local.toml -n 2 --ppn 1", command)).err,
                HasSubstr("every message goes between nodes"));
  }
}

TEST_F(TrustLine, ValidateRecordsItsErrors) {
  // A round trip is two latencies, or 2 us: 25% over, 20% under, and exact.
  folder.write("times.csv",
               "pattern,algorithm,ranks,ppn,size,time_s\npingpong,,2,1,8,1.6e-6\n"
               "pingpong,,2,1,16,2.5e-6\npingpong,,2,1,32,2e-6\n");
  const Outcome outcome = shell("tryst validate -m m.toml --from times.csv -o checked.toml");
  ASSERT_EQ(outcome.status, 0) << outcome;
  const json trust = trust_of("pingpong -n 2 -m checked.toml");
  EXPECT_EQ(trust["cases"], 3);
  EXPECT_EQ(trust["median_error"], 0.2);
  EXPECT_EQ(trust["max_error"], 0.25);
  EXPECT_EQ(trust_of("allreduce -n 4 -m checked.toml")["cases"], 24);

  EXPECT_THAT(refusal_of("tryst validate -m m.toml --from times.csv -o m.toml"),
              HasSubstr("would replace an input"));
  EXPECT_THAT(refusal_of("tryst validate --on simgrid -o s.toml"), HasSubstr("real MPI"));
  ASSERT_EQ(shell("tryst calibrate -m m.toml --from times.csv -o fitted.toml").status, 0);
  EXPECT_THAT(refusal_of("tryst validate -m fitted.toml --from times.csv -o again.toml"),
              HasSubstr("fitted to every case"));
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "again.toml"));
  EXPECT_THAT(doubt_of("allreduce -n 4 -m fitted.toml"), Not(HasSubstr("changed")));
}

}  // namespace
}  // namespace tryst
