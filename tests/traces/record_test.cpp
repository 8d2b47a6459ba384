#include <algorithm>
#include <iterator>

#include <sched.h>

#include "sim/files/files.hpp"
#include "tests/traces/commands.hpp"
#include "tests/validate/real_mpi.hpp"

namespace tryst {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using Words = std::vector<std::string>;

class Record : public testing::TestWithParam<std::string>, protected InFolder {
 protected:
  void SetUp() override {
    if (!has_program("mpicc." + GetParam())) GTEST_SKIP() << "no compiler wrapper of Debian's";
  }

  void compile(const std::string& source, const std::string& compiler = "mpicc",
               const std::string& option = "-pthread") const {
    const Outcome outcome = run_program({compiler + "." + GetParam(), option, "-w", "-o", "program",
                                         source_path("tests/traces/programs/" + source)},
                                        folder.path());
    ASSERT_EQ(outcome.status, 0) << outcome;
  }

  static Words launch(int ranks, const Words& rest) {
    Words words{"timeout",
                "60",
                "env",
                "UCX_TLS=self,sm",
                "mpirun." + GetParam(),
                "-n",
                std::to_string(ranks)};
    const Words options =
        GetParam() == "mpich" ? Words{"-iface", "lo"} : Words{"--allow-run-as-root",
                                                              "--oversubscribe",
                                                              "--mca",
                                                              "oob_tcp_if_include",
                                                              "lo",
                                                              "--mca",
                                                              "btl",
                                                              "self,vader",
                                                              "--mca",
                                                              "pml",
                                                              "ob1,monitoring",
                                                              "--mca",
                                                              "osc",
                                                              "sm"};
    words.insert(words.end(), options.begin(), options.end());
    words.insert(words.end(), rest.begin(), rest.end());
    return words;
  }

  /// It never names the library, so one of the two is found by the recorder itself.
  Outcome record(int ranks, const Words& rest) const {
    Words words = launch(ranks, rest);
    words.insert(words.begin(), {"record", "-o", "T", "--"});
    return tryst(words);
  }
};

INSTANTIATE_TEST_SUITE_P(Libraries, Record, testing::ValuesIn(mpi_names()),
                         [](const auto& library) { return library.param; });
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Record);

TEST_P(Record, KeepsEveryKindOfCallAndTheResult) {
  compile("every_call.c");
  const Outcome recorded = record(2, {"./program"});
  ASSERT_EQ(recorded.status, 0) << recorded;
  EXPECT_EQ(recorded.out, run_program(launch(2, {"./program"}), folder.path()).out);

  const auto info = json_of({"trace", "info", "T"});
  EXPECT_TRUE(info["unmodelled"].empty());
  EXPECT_EQ(info["messages"], 2 * 8);
  EXPECT_EQ(info["bytes"], 2 * 4 * (10 + 3 + 2 + 5 + 6 + 3 * 2000));
  EXPECT_EQ(info["functions"]["MPI_Testany"]["calls"], 2 * 1000);
  EXPECT_LT(info["events"], 400);
  EXPECT_THAT(tryst({"trace", "dump", "T", "--rank", "0"}).out,
              AllOf(HasSubstr("MPI_Irecv receive from=any tag=any bytes=400 element=4 request=1"),
                    HasSubstr("MPI_Ssend send to=1 tag=7 bytes=40 element=40 noncontiguous"),
                    HasSubstr("request=1:from=1,tag=7,bytes=40"), HasSubstr(":cancelled"),
                    HasSubstr("kind=gatherv root=0 sizes=4,8"), HasSubstr("kind=put target=1")));

  const Outcome replayed = tryst({"run", "T"});
  EXPECT_EQ(replayed.status, 0) << replayed;
  EXPECT_EQ(replayed.err, "");
  const Outcome on_real_mpi = tryst({"validate", "T", "--mpi", GetParam(), "--budget", "1ms"});
  EXPECT_EQ(on_real_mpi.status, 0) << on_real_mpi;
}

TEST_P(Record, TakesEachInterfaceOfFortran) {
  if (!has_program("gfortran")) GTEST_SKIP() << "no Fortran compiler";
  for (const char* interface : {"-DHEADER", "-DMODULE", "-DF08"}) {
    compile("ring.F90", "mpif90", interface);
    EXPECT_EQ(record(2, {"./program"}).out, "3\n") << interface;
    const auto info = json_of({"trace", "info", "T"});
    // Init, Comm_dup, Irecv, Isend, Waitall, Allreduce, Barrier and Finalize.
    EXPECT_EQ(info["calls"], 2 * 8) << interface;
    EXPECT_EQ(info["bytes"], 2 * 200);
    EXPECT_EQ(info["wildcard_receives"], 2);
    EXPECT_EQ(tryst({"run", "T"}).status, 0);
  }
}

TEST_P(Record, ReplaysThreadsThatBlockForEachOther) {
  compile("awkward.c");
  EXPECT_EQ(record(2, {"./program", "threads"}).status, 0);
  EXPECT_EQ(json_of({"run", "T"})["bytes"], 2 * 5 * (1 << 18));
}

TEST_P(Record, NamesWhatItCannotModel) {
  compile("awkward.c");
  const auto names_them = HasSubstr(
      "4 calls, whose time counts as compute: MPI_Barrier on an intercommunicator (2), "
      "MPI_Intercomm_create (2)");
  EXPECT_THAT(record(2, {"./program", "inter"}).err, names_them);
  EXPECT_THAT(tryst({"run", "T"}).err, names_them);
}

TEST_P(Record, KeepsWhatPrecedesACrash) {
  compile("awkward.c");
  const Outcome crashed = record(2, {"./program", "crash"});
  EXPECT_EQ(crashed.status, 4);
  EXPECT_THAT(crashed.err,
              ContainsRegex("rank 1: the last good event is number [0-9]+, MPI_Sendrecv"));
  EXPECT_EQ(tryst({"run", "T"}).status, 2);
  EXPECT_EQ(json_of({"run", "T", "-p", "partial=true"})["messages"], 2 * 100);

  std::filesystem::remove_all(folder.path() / "T");
  EXPECT_EQ(record(2, {"./program", "bad_call"}).status, 4);
  EXPECT_EQ(tryst({"run", "T", "-p", "partial=true"}).status, 0);
}

TEST_P(Record, KeepsTheCallsInWhichKilledRanksHung) {
  compile("awkward.c");
  const Outcome killed = record(2, {"./program", "hang"});
  EXPECT_EQ(killed.status, 4);
  // MPI_Init, three events for each exchange, and the send.
  for (const std::string rank : {"rank 0", "rank 1"}) {
    EXPECT_THAT(
        killed.err,
        HasSubstr(rank + ": the last good event is number 6002, MPI_Send, which never returned"));
  }
  const Outcome replayed =
      tryst({"run", "T", "-p", "partial=true", "--set", "mpi.eager_limit=1MiB"});
  EXPECT_EQ(replayed.status, 3) << replayed;
}

TEST_P(Record, WaitsWhereAStatusWasFoundComplete) {
  compile("meanings.c");
  ASSERT_EQ(record(2, {"./program", "peek"}).status, 0);
  folder.write("m.toml", "format = 1\n[network]\nlatency = \"1s\"\n");
  EXPECT_NEAR(json_of({"run", "T", "-m", "m.toml", "-p", "compute_scale=0"})["time_s"], 2, 1e-6);
}

TEST_P(Record, DuplicatesWithoutBlocking) {
  compile("meanings.c");
  ASSERT_EQ(record(2, {"./program", "duplicate"}).status, 0);
  for (const Words& command : {Words{"run", "T"},
                               {"validate", "T", "--mpi", GetParam(), "--budget", "1ms"},
                               {"trace", "convert", "T", "-o", "T.goal"},
                               {"run", "T.goal"}}) {
    const Outcome outcome = tryst(command);
    EXPECT_EQ(outcome.status, 0) << outcome;
  }
}

TEST_P(Record, PacksACollectivesDerivedType) {
  compile("meanings.c");
  ASSERT_EQ(record(2, {"./program", "derived"}).status, 0);
  folder.write("m.toml",
               "format = 1\n[network]\nlatency = \"1us\"\n[mpi]\npack_bandwidth = \"1GB/s\"\n");
  // The root packs 256 KiB, and the other rank's data has no gaps.
  EXPECT_NEAR(json_of({"run", "T", "-m", "m.toml", "-p", "compute_scale=0"})["time_s"], 262.144e-6,
              5e-6);
  const Outcome on_real_mpi = tryst({"validate", "T", "--mpi", GetParam(), "--budget", "1ms"});
  EXPECT_EQ(on_real_mpi.status, 0) << on_real_mpi;
}

TEST_P(Record, NamesCallsInPlace) {
  compile("meanings.c");
  const auto names_them = HasSubstr("MPI_IN_PLACE, so a replay gives 8 collective calls");
  EXPECT_THAT(record(2, {"./program", "in_place"}).err, names_them);
  const Outcome replayed = tryst({"run", "T"});
  EXPECT_EQ(replayed.status, 0);
  EXPECT_THAT(replayed.err, names_them);
}

TEST_P(Record, SparesWhatTheProgramPutsWhereTheTraceGoes) {
  compile("meanings.c");
  const Outcome outcome =
      record(2, {"sh", "-c", "mkdir -p T; echo mine >T/log; exec ./program peek"});
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("holds log"), HasSubstr("the output is in")));
  EXPECT_EQ(read_text(folder.path() / "T/log"), "mine\n");
}

TEST_P(Record, FollowsAProcessThroughItsCallbacksToItsEnd) {
  compile("meanings.c");
  const Outcome recorded = record(2, {"./program", "life"});
  ASSERT_EQ(recorded.status, 0) << recorded;
  const auto info = json_of({"trace", "info", "T"});
  EXPECT_EQ(info["functions"]["MPI_Allreduce"]["calls"], 2 * 2);
  EXPECT_EQ(info["unmodelled"]["MPI_Wait on a request that is not modelled"], 2);
  EXPECT_EQ(tryst({"run", "T"}).status, 0);
  const std::filesystem::directory_iterator files(folder.path() / "T");
  EXPECT_EQ(std::distance(files, {}), 3) << "two ranks and the symbols";
}

TEST_P(Record, SaysThatItChoseCpuTimeAndWhatThatMisses) {
  compile("meanings.c");
  const auto warns = HasSubstr("A replay lacks its waits");
  // Both launchers then see one core.
  Words words{"record", "-o", "T", "--", "taskset", "-c", std::to_string(sched_getcpu())};
  std::ranges::copy(launch(2, {"--bind-to", "none", "./program", "sleep"}),
                    std::back_inserter(words));
  EXPECT_THAT(tryst(words).err, AllOf(HasSubstr("Compute is in CPU time"),
                                      HasSubstr("T: compute was measured"), warns));
  EXPECT_THAT(tryst({"run", "T"}).err, warns);
}

TEST_P(Record, TakesOnlyTheFirstLaunch) {
  compile("meanings.c");
  std::string script;
  for (const int ranks : {1, 2, 1}) {
    for (const std::string& word : launch(ranks, {"./program", "nothing;"})) script += word + " ";
  }
  const Outcome outcome = tryst({"record", "-o", "T", "--", "sh", "-c", script});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("only the first launch"));
  EXPECT_EQ(json_of({"run", "T"})["ranks"], 1);
}

TEST_P(Record, LetsTheProgramFinishWhenTheTraceCannotBeWritten) {
  compile("awkward.c");
  ASSERT_EQ(tryst({"trace", "convert", "ring", "-n", "3", "-o", "T", "--to", "tryst"}).status, 0);
  const Outcome outcome = record(2, {"./program", "no_room"});
  EXPECT_EQ(outcome.out, "done\n");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("goes on unrecorded"), HasSubstr("status 0")));
  EXPECT_EQ(outcome.status, 4);
  EXPECT_EQ(json_of({"trace", "info", "T"})["ranks"], 3);
}

TEST_P(Record, CountsAsOpenMpiDoes) {
  if (GetParam() != "openmpi") GTEST_SKIP() << "MPICH has no monitoring";
  if (!has_program("gfortran")) GTEST_SKIP() << "no Fortran compiler";
  compile("ring.F90", "mpif90");
  ASSERT_EQ(
      record(3, {"--mca", "pml_monitoring_enable", "2", "--mca", "pml_monitoring_enable_output",
                 "3", "--mca", "pml_monitoring_filename", "counts", "./program"})
          .status,
      0);
  const auto traffic = json_of({"trace", "info", "T"})["traffic"];
  ASSERT_EQ(traffic.size(), 3);
  for (const auto& pair : traffic) {
    const std::string source = pair["source"].dump();
    EXPECT_THAT(
        read_text(folder.path() / ("counts." + source + ".prof")),
        HasSubstr("E\t" + source + "\t" + pair["destination"].dump() + "\t" + pair["bytes"].dump() +
                  " bytes\t" + pair["messages"].dump() + " msgs sent"));
  }
}

TEST_P(Record, SaysWhenNothingWasRecordedAndSparesOtherFolders) {
  EXPECT_THAT(tryst({"record", "-o", "T", "--", "true"}).err, HasSubstr("no rank was recorded"));
  EXPECT_EQ(tryst({"record", "-o", "T", "--", "./absent"}).status, 4);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  folder.write("thesis.tex", "");
  EXPECT_THAT(tryst({"record", "-o", ".", "--", "true"}).err, HasSubstr("holds thesis.tex"));
}

}  // namespace
}  // namespace tryst
