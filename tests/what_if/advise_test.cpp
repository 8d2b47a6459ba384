#include <fmt/format.h>

#include "tests/what_if/command_test.hpp"

namespace tryst {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

class AdviseCommand : public CommandTest {
 protected:
  AdviseCommand() {
    folder.write("m.toml", R"([node]
cores = 2
[topology]
kind = "torus"
dims = [8]
[network]
latency = "1us"
link_bandwidth = "1GB/s"
[mpi]
eager_limit = "1KiB"
)");
  }

  static std::vector<std::string> lines_of(const nlohmann::json& suggestion) {
    return suggestion["job_script"];
  }

  /// Rendezvous, of 10 ms, beside 10 ms of compute.
  const std::string late = "overlap -m m.toml -n 2 -p size=10MB -p compute=10ms ";
};

TEST_F(AdviseCommand, LateProgressIsCuredByWhatTheMachineHas) {
  const std::map<std::string, std::string> cures{
      {"--set nic.family=connectx", "export UCX_RC_MLX5_TM_ENABLE=y"},
      {"--set nic.family=cassini", "export FI_CXI_RX_MATCH_MODE=hybrid"},
      {"--set mpi.library=mpich_ofi", "export MPIR_CVAR_ASYNC_PROGRESS=1"},
      {"--set mpi.library=cray_mpich", "export MPICH_ASYNC_PROGRESS=1"},
      {"--set mpi.library=openmpi_tcp", "export OMPI_MCA_btl_tcp_progress_thread=1"}};
  for (const auto& [machine, line] : cures) {
    const auto json = json_of("tryst advise " + late + machine);
    const auto& first = json["suggestions"].at(0);
    EXPECT_THAT(lines_of(first), Contains(line));
    EXPECT_NEAR(first["gain"], 0.5, 0.001);
    EXPECT_THAT(first["reason"].get<std::string>(), HasSubstr("falls from"));
    const std::string options = first["run_options"];
    EXPECT_EQ(json_of(fmt::format("tryst run {}{} {}", late, machine, options))["time_s"],
              first["time_s"]);
  }
}

TEST_F(AdviseCommand, OffersNothingThatTheLibraryOrTheNicLacks) {
  const std::string on_mahti = shell("tryst advise overlap -m mahti -n 2 -p size=16MiB").out;
  EXPECT_THAT(on_mahti, HasSubstr("corrupted messages"));
  EXPECT_THAT(on_mahti, HasSubstr("no variable is known that starts one in Open MPI on UCX"));
  EXPECT_THAT(on_mahti, Not(testing::ContainsRegex("ASYNC_PROGRESS|FI_CXI")));
  EXPECT_THAT(shell("tryst advise " + late + "--set nic.family=other").out,
              Not(HasSubstr("export")));
}

TEST_F(AdviseCommand, AThreadWithNoCoreToSpareIsNoCure) {
  const auto json = json_of(
      "tryst advise overlap -m m.toml -n 4 --ppn 2 -p size=5MB -p compute=10ms "
      "--set mpi.library=cray_mpich --skip mapping");
  EXPECT_TRUE(json["suggestions"].empty());
  EXPECT_NEAR(json["no_help"].at(0)["time_s"], 2 * 10e-3, 1e-5);
}

TEST_F(AdviseCommand, AThreadCostsTheSameInEveryCommand) {
  folder.write("work.lua", "compute('10ms')");
  for (const auto& [job, seconds] : {std::pair("-m m.toml -n 2", 10e-3),
                                     {"-m m.toml -n 3 --ppn 2", 20e-3},
                                     {"-m lumi -n 64 --ppn 64", 10e-3},
                                     {"-m lumi -n 65 --ppn 65", 14.3e-3},
                                     {"-m archer2 -n 65 --ppn 65", 20e-3}}) {
    const std::string work = fmt::format("work.lua {} --set mpi.library=cray_mpich ", job);
    const std::string threaded = work + "--env MPICH_ASYNC_PROGRESS=1";
    EXPECT_NEAR(json_of("tryst run " + threaded)["time_s"], seconds, 1e-6) << job;
    EXPECT_NEAR(json_of("tryst sweep --seeds 1 " + threaded)["runs"][0]["time_s"], seconds, 1e-6);
    EXPECT_NEAR(json_of("tryst advise --skip offload " + work)["no_help"][0]["time_s"], seconds,
                1e-6);
  }
}

TEST_F(AdviseCommand, NeverLeavesACassiniWithoutItsFallBack) {
  EXPECT_THAT(shell("tryst advise queues -m lumi -n 2 -p depth=200 -p order=same -p size=64KiB "
                    "--set nic.list_size=100 --env FI_CXI_RX_MATCH_MODE=software")
                  .out,
              testing::AllOf(HasSubstr("until it is full"), Not(HasSubstr("=hardware"))));
}

TEST_F(AdviseCommand, ForcesNoAlgorithmOnNonblockingCalls) {
  folder.write("slow.table", "format 1\nextends openmpi\nallreduce linear\n");
  folder.write("blocking.lua", "allreduce('1MB')");
  folder.write("nonblocking.lua", "wait(iallreduce('1MB'))");
  const std::string rest =
      " -m dragonfly -n 8 --set mpi.library=openmpi_ucx --set collectives.selection=slow.table "
      "--skip eager_limit,mapping,long_protocol";
  const auto first = json_of("tryst advise blocking.lua" + rest)["suggestions"].at(0);
  EXPECT_THAT(lines_of(first), Contains("export OMPI_MCA_coll=^han,hcoll,ucc"));
  EXPECT_EQ(json_of("tryst run blocking.lua" + rest.substr(0, rest.find("--skip")) +
                    first["run_options"].get<std::string>())["time_s"],
            first["time_s"]);
  EXPECT_TRUE(json_of("tryst advise nonblocking.lua" + rest)["suggestions"].empty());
}

TEST_F(AdviseCommand, ABadMappingIsCuredByTheLaunchersOwn) {
  folder.write("bad.map", "0\n3\n6\n1\n4\n7\n2\n5\n");
  const auto first = json_of(
                         "tryst advise halo -m m.toml -n 8 -p dimensions=1 -p size=1MB "
                         "--map bad.map")["suggestions"]
                         .at(0);
  EXPECT_THAT(lines_of(first), Contains(HasSubstr("--distribution=block")));
  // Three messages shared each link, and now one has it alone.
  EXPECT_NEAR(first["gain"], 2.0 / 3, 0.01);
}

TEST_F(AdviseCommand, TellsWhatTheBudgetLeftUntried) {
  const std::string advise = "tryst advise halo -m m.toml -n 8 -p iterations=1 --map random";
  const auto cut = json_of(advise + " --budget 0s");
  const auto whole = json_of(advise);
  EXPECT_EQ(cut["time_s"], whole["time_s"]);
  EXPECT_EQ(cut["complete"], false);
  EXPECT_TRUE(cut["suggestions"].empty());
  EXPECT_THAT(cut["untried"].dump(),
              testing::AllOf(HasSubstr("short routes"), HasSubstr("Half the latency")));
  EXPECT_THAT(shell(advise + " --budget 0s").out,
              testing::AllOf(HasSubstr("Nothing that was tried"), HasSubstr("even link loads")));
  EXPECT_EQ(whole["complete"], true);
  EXPECT_EQ(json_of(advise + " --budget 1000s"), whole);
  EXPECT_THAT(refusal_of("tryst advise halo -m m.toml -n 8 -p iterations=10000 --budget 0s"),
              HasSubstr("before the first run"));
}

TEST_F(AdviseCommand, TheLineThatSearchesGivesTheTimeThatWasPromised) {
  folder.write("my stride.lua", "sendrecv((rank + 3) % 8, '1MB', (rank - 3) % 8, '1MB')");
  const std::string job = "'my stride.lua' -m m.toml -n 8 --set mpi.library=openmpi_ucx";
  const auto first = json_of("tryst advise " + job)["suggestions"].at(0);
  EXPECT_NEAR(first["gain"], 2.0 / 3, 0.01);
  const std::string search = lines_of(first).at(0);
  EXPECT_EQ(shell(search + " && grep -c slot ranks.txt >&2").err, "8\n");
  EXPECT_THAT(lines_of(first).at(1), HasSubstr("--rankfile ranks.txt"));
  shell(search.substr(0, search.find("--export")) + "-o found.map");
  EXPECT_EQ(json_of("tryst run " + job + " --map found.map")["time_s"], first["time_s"]);
}

TEST_F(AdviseCommand, AWrongAlgorithmIsReplaced) {
  const std::string job =
      "tryst advise allreduce -m dragonfly -n 16 --set mpi.library=openmpi_ucx ";
  const auto small = json_of(job + "-p size=64 -p algorithm=ring")["suggestions"].at(0);
  EXPECT_EQ(small["topic"], "algorithm");
  // 30 steps become 4.
  EXPECT_NEAR(small["gain"], 1 - 4.0 / 30, 0.01);

  folder.write("bad.table", "format 1\nextends openmpi\nallreduce recursive_doubling\n");
  const auto large =
      json_of(job + "-p size=16MiB --set collectives.selection=bad.table")["suggestions"].at(0);
  EXPECT_THAT(lines_of(large), Contains(testing::ContainsRegex("tuned_allreduce_algorithm=6")));
  // Four whole vectors become 2 x 15/16 of one, and there is less to reduce too.
  EXPECT_GT(large["gain"], 1 - 2 * 15.0 / 16 / 4);
}

TEST_F(AdviseCommand, AHandshakeIsCuredByTheEagerLimit) {
  const auto first = json_of(
                         "tryst advise pingpong -m m.toml -n 2 -p size=2KiB "
                         "--set mpi.library=openmpi_tcp")["suggestions"]
                         .at(0);
  EXPECT_THAT(lines_of(first), Contains("export OMPI_MCA_btl_tcp_eager_limit=2128"));
}

TEST_F(AdviseCommand, ALimitThatDeadlocksIsNoAdvice) {
  folder.write("unsafe.lua", "send(1 - rank, 1000) recv(1 - rank, 1000)");
  const Outcome outcome = shell("tryst advise unsafe.lua -m m.toml -n 2");
  EXPECT_THAT(outcome.out, testing::ContainsRegex("Lower the eager limit to 512 B +deadlocks"));
  EXPECT_EQ(shell("tryst advise unsafe.lua -m m.toml -n 2 --set mpi.eager_limit=8").status, 3);
}

TEST_F(AdviseCommand, ComparesMeansWhereTheSeedMatters) {
  folder.write("chance.lua", "compute(math.random())");
  EXPECT_NEAR(json_of("tryst advise chance.lua -n 1")["time_s"],
              json_of("tryst sweep chance.lua -n 1 --seeds 8")["over_seeds"][0]["mean_s"], 1e-9);
}

TEST_F(AdviseCommand, SaysWhenNothingHelpsAndWhatHardwareWould) {
  folder.write("one.lua", "if rank == 0 then send(1, 1000) else recv(0, 1000) end");
  const std::string command = "tryst advise one.lua -m m.toml -n 2";
  EXPECT_THAT(shell(command).out, HasSubstr("Nothing that a job script can change"));
  const auto json = json_of(command + " --set network.latency=4us");
  EXPECT_EQ(json["time_s"], 5e-6);
  EXPECT_EQ(json["beyond"][0]["time_s"], 4.5e-6);
  EXPECT_EQ(json["beyond"][1]["time_s"], 3e-6);
}

TEST_F(AdviseCommand, SpreadsBusyRanksOverCraysNics) {
  folder.write("two.lua",
               "if rank < 2 then send(rank + 4, '10MB') end\n"
               "if rank == 4 or rank == 5 then recv(rank - 4, '10MB') end");
  folder.write("m.toml",
               "[network]\ninjection_bandwidth = '1GB/s'\n[nic]\nper_node = 2\npolicy = 'block'\n"
               "[mpi]\nlibrary = 'cray_mpich'\n");
  const nlohmann::json advice = json_of("tryst advise two.lua -m m.toml -n 8 --ppn 4");
  std::vector<double> times;
  for (const nlohmann::json& suggestion : advice["suggestions"]) {
    if (suggestion["job_script"].at(0) == "export MPICH_OFI_NIC_POLICY=ROUND-ROBIN")
      times.push_back(suggestion["time_s"]);
  }
  EXPECT_THAT(times, testing::ElementsAre(testing::DoubleNear(0.01, 1e-5)));
}

TEST_F(AdviseCommand, UndoesCraysOrderOfRanksForAnotherMapping) {
  const nlohmann::json best =
      json_of(
          "tryst advise ring -m lumi -n 16 --ppn 8 -p size=1MiB --skip eager_limit "
          "--env MPICH_RANK_REORDER_METHOD=0")["suggestions"]
          .at(0);
  EXPECT_EQ(best["job_script"].at(0), "unset MPICH_RANK_REORDER_METHOD");
}

}  // namespace
}  // namespace tryst
