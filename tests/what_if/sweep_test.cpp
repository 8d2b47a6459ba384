#include <fmt/format.h>

#include "sim/files/files.hpp"
#include "tests/what_if/command_test.hpp"

namespace tryst {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class SweepCommand : public CommandTest {
 protected:
  SweepCommand() {
    folder.write("m.toml", "[network]\nlatency = \"1us\"\ninjection_bandwidth = \"1GB/s\"\n");
    folder.write("swap.lua", R"(local size = param("size", "1kB")
param("label", "", "text")
send(1 - rank, size)
recv(1 - rank, size)
)");
  }

  const std::string wide =
      "tryst sweep halo -m torus -p iterations=2 --vary ranks=8,12 --vary map=block,random "
      "--vary mpi.eager_limit=1KiB,16KiB --seeds 2";
  const std::string swaps = "tryst sweep swap.lua -m m.toml -n 2 ";
};

TEST_F(SweepCommand, TimesAreThoseWorkedByHand) {
  const auto json = json_of(swaps + "--vary size=1kB..4kB --vary network.latency=1us,3us");
  std::vector<double> microseconds;
  for (const auto& run : json["runs"]) microseconds.push_back(run["time_s"].get<double>() * 1e6);
  EXPECT_THAT(microseconds, testing::Pointwise(testing::DoubleEq(), {2., 4., 3., 5., 5., 7.}));
  EXPECT_EQ(json["axes"][0]["numbers"], nlohmann::json({1000, 2000, 4000}));
  EXPECT_EQ(json["axes"][0]["unit"], "B");
  EXPECT_THAT(shell(swaps + "--vary size=1kB,2kB").out, ContainsRegex("\n2kB +3 us"));
  EXPECT_EQ(shell("ls").out, "m.toml\nswap.lua\n");
}

TEST_F(SweepCommand, EachRunEqualsASingleRun) {
  const auto json = json_of(
      "tryst sweep allreduce -m mahti -n 8 -j 3 --vary ppn=1,4 --with size=64,64KiB --map random "
      "--vary UCX_RNDV_THRESH=1k,1m --with mpi.wakeup_jitter=1us,2us --vary seed=3,9");
  ASSERT_EQ(json["runs"].size(), 8);
  for (nlohmann::json run : json["runs"]) {
    const std::map<std::string, std::string> set = run["settings"];
    EXPECT_EQ(set.at("size"), set.at("ppn") == "1" ? "64" : "64KiB");
    auto single = json_of(
        fmt::format("tryst run allreduce -m mahti -n 8 --map random --ppn {} -p size={} --seed {} "
                    "--env UCX_RNDV_THRESH={} --set mpi.wakeup_jitter={}",
                    set.at("ppn"), set.at("size"), set.at("seed"), set.at("env.UCX_RNDV_THRESH"),
                    set.at("mpi.wakeup_jitter")));
    single.erase("format");
    run.erase("settings");
    run.erase("status");
    EXPECT_EQ(run, single);
  }
}

TEST_F(SweepCommand, WorksOnATrace) {
  const std::string trace = shell_word(source_path("traces/samples/melt").string()) + " -m lumi";
  const auto json = json_of("tryst sweep " + trace + " --vary compute_scale=1,0.5 --vary ppn=1,8");
  EXPECT_EQ(json["runs"][3]["time_s"],
            json_of("tryst run " + trace + " -p compute_scale=0.5 --ppn 8")["time_s"]);
}

TEST_F(SweepCommand, ThreadsChangeNoByte) {
  EXPECT_EQ(shell(wide + " --json -j 1").out, shell(wide + " --json -j 5").out);
}

TEST_F(SweepCommand, ResumesAfterAKill) {
  // The reader of a pipe waits for a writer, so the sweep stands still after its first run.
  const std::string sweep = "tryst sweep ring -n 2 -j 1 --journal j --vary map=m.map,block --json";
  const Outcome killed = shell("mkfifo m.map; " + sweep +
                               " & until grep -qs done j/*; do sleep 0.01; done; kill -9 $!; wait; "
                               "rm m.map; printf '1\\n0\\n' > m.map");
  EXPECT_EQ(killed.out, "");
  const Outcome resumed = shell(sweep);
  EXPECT_THAT(resumed.err, HasSubstr("1 of 2 runs came from j"));
  EXPECT_EQ(resumed.out, shell("rm -r j; " + sweep).out);
}

TEST_F(SweepCommand, ResumesWithNoOptionAndThenTidiesUp) {
  const std::string alone = shell(wide + " --json").out;
  EXPECT_EQ(shell(wide + " --json --part 2/2").out, "");
  const Outcome resumed = shell(wide + " --json");
  EXPECT_THAT(resumed.err, HasSubstr("8 of 16 runs came from sweep-"));
  EXPECT_EQ(resumed.out, alone);
  EXPECT_EQ(shell("ls").out, "m.toml\nswap.lua\n");
}

TEST_F(SweepCommand, AJournalServesALargerSweepButNoChangedInput) {
  const std::string sweep = swaps + "--journal j --vary size=1kB,2kB";
  shell(sweep);
  EXPECT_THAT(shell(sweep + ",3kB").err, HasSubstr("2 of 3 runs came from j"));
  EXPECT_EQ(shell("echo 'compute(1)' >> swap.lua; " + sweep).err, "");
  EXPECT_EQ(shell("sed -i s/1us/2us/ m.toml; " + sweep).err, "");
}

TEST_F(SweepCommand, UnderMpirunOneProcessReportsTheSame) {
  const std::string alone = shell(wide + " --json").out;
  for (const std::string launcher :
       {"mpirun.openmpi --allow-run-as-root --oversubscribe --mca oob_tcp_if_include lo",
        "mpirun.mpich -iface lo"}) {
    if (shell("command -v " + launcher.substr(0, launcher.find(' '))).status != 0) continue;
    const Outcome shared = shell(fmt::format("rm -rf sweep-*; {} -n 3 {} --json", launcher, wide));
    EXPECT_EQ(shared.out, alone) << shared.err;
    EXPECT_THAT(shared.err, HasSubstr("3 processes shared the sweep"));
  }
}

TEST_F(SweepCommand, RankZeroFinishesAloneIfItMust) {
  const std::string alone = shell(wide).out;
  EXPECT_EQ(shell("SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=4 " + wide).out, "");
  EXPECT_EQ(shell("cat sweep-*/* | grep -c ' done '").out, "4\n");
  EXPECT_EQ(shell("SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=4 " + wide).out, alone);
  EXPECT_EQ(shell("cat sweep-*/* | grep -c ' done '").out, "16\n");
}

TEST_F(SweepCommand, TheLastPartReports) {
  const std::string alone = shell(wide + " --csv alone.csv").out;
  const auto part = [&](int number) {
    return shell(fmt::format("{} --csv shared.csv --part {}/3", wide, number));
  };
  EXPECT_THAT(part(3).err, HasSubstr("Part 3 of 3 is done"));
  EXPECT_EQ(part(1).out, "");
  EXPECT_EQ(part(2).out, alone);
  EXPECT_EQ(shell("cmp alone.csv shared.csv").status, 0);
}

TEST_F(SweepCommand, EachTaskOfAnArrayReportsAndRepeatsNoRun) {
  const std::string alone = shell(wide).out;
  for (const int id : {5, 1, 2}) {
    const std::string task = fmt::format(
        "SLURM_ARRAY_TASK_ID={} SLURM_ARRAY_TASK_MIN=1 SLURM_ARRAY_TASK_MAX=5 "
        "SLURM_ARRAY_TASK_COUNT=3 SLURM_PROCID=0 SLURM_NTASKS=8 ",
        id);
    EXPECT_EQ(shell(task + wide).out, alone);
  }
  EXPECT_EQ(shell("cat sweep-*/* | grep -c ' done '").out, "16\n");
}

TEST_F(SweepCommand, PointsThatFailAreMarkedAndTheOthersFinish) {
  const std::string sweep = swaps + "--set mpi.eager_limit=1kB --vary size=2kB,pear,1kB";
  const auto runs = json_of(sweep)["runs"];
  EXPECT_EQ(runs[0]["status"], "deadlock");
  EXPECT_FALSE(runs[0].contains("time_s"));
  EXPECT_THAT(runs[1]["error"].get<std::string>(), HasSubstr("swap.lua:1"));
  EXPECT_EQ(runs[2]["time_s"], 2e-6);
  const Outcome text = shell(sweep + " --csv out.csv");
  EXPECT_THAT(text.out, ContainsRegex("\n2kB +deadlock .*\npear +failed "));
  EXPECT_THAT(text.err, HasSubstr("2 of 3 runs did not finish"));
  EXPECT_THAT(read_text(folder.path() / "out.csv"), HasSubstr("\n2kB,deadlock,,,,,,,,"));
  EXPECT_EQ(shell(swaps + "--set mpi.eager_limit=1B --vary size=1kB,2kB").status, 3);
}

TEST_F(SweepCommand, SeedsGiveAnIntervalThatHoldsTheTrueMean) {
  folder.write("uniform.lua", "compute(param('scale', 1) * math.random())");
  const auto json = json_of("tryst sweep uniform.lua -n 1 --vary seed=1..100 --vary scale=1,4");
  ASSERT_EQ(json["over_seeds"].size(), 2);
  const auto& wider = json["over_seeds"][1];
  EXPECT_EQ(wider["settings"], nlohmann::json({{"scale", "4"}}));
  EXPECT_LT(wider["low_s"], 2);
  EXPECT_GT(wider["high_s"], 2);
  EXPECT_NEAR(wider["high_s"].get<double>() - wider["mean_s"].get<double>(),
              1.984 * 4 / std::sqrt(12) / 10, 0.04);
}

TEST_F(SweepCommand, CsvRepeatsValuesWithUnitsAsNumbers) {
  shell(swaps +
        "--vary size=4KiB,100 --with network.latency=1.5us,2ms --with label=a,b --with "
        "network.injection_bandwidth=8Gbit/s,2GB/s --csv out.csv");
  EXPECT_THAT(
      read_text(folder.path() / "out.csv"),
      ContainsRegex(",trust_note,size_in_bytes,network.latency_in_s,network.injection_bandwidth_in_"
                    "bytes_per_s\n4KiB,.*,4096,1.5e-06,1000000000\n100,.*,100,0.002,2000000000\n"));
}

TEST_F(SweepCommand, TextStaysTextInCsv) {
  shell(swaps + R"(--vary 'label==1+1,"a,b",-3' --csv out.csv)");
  EXPECT_THAT(read_text(folder.path() / "out.csv"),
              ContainsRegex("\n'=1\\+1,done,2e-06,.*\n\"a,b\",done.*\n-3,done"));
}

TEST_F(SweepCommand, RefusesAWrongSweepAtOnce) {
  EXPECT_THAT(refusal_of(swaps + "--vary seed=1..1e9 --vary size=1..1000"),
              HasSubstr("1,000,000,000,000 runs"));
  EXPECT_THAT(refusal_of(swaps + "--vary mpi.eager_limt=1,2"), HasSubstr("mpi.eager_limit"));
  EXPECT_THAT(refusal_of(swaps + "--vary sise=1,2"), HasSubstr("did you mean \"size\""));
  EXPECT_THAT(refusal_of(swaps + "--vary n=1,2 --vary ranks=2"), HasSubstr("twice"));
  EXPECT_THAT(refusal_of(swaps + "--vary size=1,2 --with ppn=1"), HasSubstr("as many values"));
  EXPECT_THAT(refusal_of(swaps + "--seeds 2 --csv swap.lua"), HasSubstr("replace an input"));
  EXPECT_THAT(refusal_of(swaps), HasSubstr("nothing varies"));
  EXPECT_EQ(shell("ls").out, "m.toml\nswap.lua\n");
}

}  // namespace
}  // namespace tryst
