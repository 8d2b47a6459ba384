#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/files/files.hpp"
#include "tests/cluster/real_cores.hpp"
#include "tests/cluster/real_library.hpp"
#include "validate/calibration/survey.hpp"
#include "validate/launch/launcher.hpp"
#include "validate/measurements/measurements.hpp"

// The lines that advise, map and batch print, run by a Slurm of four nodes with four CPUs each.
namespace tryst {
namespace {

using testing::HasSubstr;

class RealSlurm : public CommandTest {
 protected:
  void SetUp() override {
    if (shell("command -v slurmctld && unshare --net --mount true").status != 0)
      GTEST_SKIP() << "this needs Slurm and root";
    is_started_ = true;
    const Outcome started = shell(shell_word(source_path("tests/cluster/slurm/start").string()) +
                                  " slurm " + cluster_shape());
    ASSERT_EQ(started.status, 0) << started;
    folder.write("app", "#!/bin/sh\necho \"${OMPI_COMM_WORLD_RANK:-$SLURM_PROCID} $(hostname)\"\n");
    shell("chmod +x app");
    folder.write("pairs.lua",
                 "if rank ~ 1 < nranks then sendrecv(rank ~ 1, '1MB', rank ~ 1, '1MB') end");
    folder.write("m.toml", R"([node]
cores = 4
[topology]
kind = "torus"
dims = [5]
[network]
link_bandwidth = "1GB/s"
)");
  }

  void TearDown() override {
    if (is_started_) run_program({source_path("tests/cluster/slurm/stop"), "slurm"}, folder.path());
  }

  virtual std::string cluster_shape() const { return "4 4"; }

  Outcome on_cluster(const std::string& script) const {
    return shell("timeout -k 5 280 slurm/run bash -ec " + shell_word(script));
  }

  /// The host of each rank, where a job with these options runs the lines.
  std::string hosts_of(std::string_view job, const std::string& lines) const {
    const Outcome outcome = on_cluster(fmt::format(
        "salloc -Q {} bash -ec {} | grep '^[0-9]* n[0-9]$' | sort -n | cut -d' ' -f2 | xargs", job,
        shell_word(lines)));
    return outcome.out.size() > 1 ? outcome.out : outcome.err;
  }

  std::string advised_lines(const std::string& job) const {
    const std::vector<std::string> lines =
        json_of("tryst advise --skip eager_limit " + job)["suggestions"].at(0)["job_script"];
    return fmt::format("{}", fmt::join(lines, "\n"));
  }

  static std::string with_library(std::string_view library, const std::string& lines) {
    return fmt::format("mpirun() {{ command {} \"$@\"; }}\n{}", mpirun_of(library), lines);
  }

  static std::vector<std::string> open_mpi_versions() {
    std::vector<std::string> versions{"openmpi4", "openmpi5"};
    std::erase_if(versions,
                  [](const auto& name) { return !exists(mpi_program(name, "one_call")); });
    return versions;
  }

 private:
  bool is_started_ = false;
};

TEST_F(RealSlurm, PlacesTheRanksAsAdviseSimulated) {
  folder.write("threes.lua",
               "local base = rank // 3 * 3\n"
               "if base + 2 < nranks then sendrecv(base + (rank + 1) % 3, '1MB', base + (rank + 2) "
               "% 3, '1MB') end");
  folder.write("strides.lua",
               "if rank < 6 then sendrecv((rank + 3) % 6, '1MB', (rank + 3) % 6, '1MB') end");
  for (const auto& [job, hosts] :
       {std::pair("pairs.lua -n 10 --ppn 4 --map cyclic", "n1 n1 n1 n1 n2 n2 n2 n2 n3 n3\n"),
        {"pairs.lua -n 6 --ppn 2 --map cyclic", "n1 n1 n2 n2 n3 n3\n"},
        {"threes.lua -n 7 --ppn 3 --map cyclic", "n1 n1 n1 n2 n2 n2 n3\n"},
        {"strides.lua -n 7 --ppn 3", "n1 n2 n3 n1 n2 n3 n1\n"}}) {
    const std::string whole = "-w 'n[1-3]' --exclusive";
    const std::string srun = advised_lines(job + std::string(" -m m.toml"));
    EXPECT_EQ(hosts_of(whole, srun), hosts) << srun;
    const std::string mpirun =
        advised_lines(job + std::string(" -m m.toml --set mpi.library=openmpi_ucx"));
    for (const std::string& version : open_mpi_versions())
      EXPECT_EQ(hosts_of(whole, with_library(version, mpirun)), hosts) << version << mpirun;
  }
}

TEST_F(RealSlurm, PlacesTheRanksAsMapExported) {
  folder.write("given.map", "3\n1\n2\n");
  const auto line = [&](std::string_view format, std::string_view nodes) {
    return json_of(
               fmt::format("tryst map pairs.lua -m m.toml -n 3 --map given.map --budget 0s "
                           "-o order --export {} --allocation {}",
                           format, nodes))["launch"]
        .get<std::string>();
  };
  const std::string job = "-w n3,n1,n2";
  EXPECT_EQ(hosts_of(job, line("slurm", "n2,n3,n1")), "n3 n1 n2\n");
  for (const std::string& version : open_mpi_versions()) {
    for (const char* nodes : {"n2,n3,n1", "2,3,1"})
      EXPECT_EQ(hosts_of(job, with_library(version, line("openmpi", nodes))), "n3 n1 n2\n")
          << version;
  }
  // Cray's library gives Slurm's task i the rank at place i of the file.
  EXPECT_EQ(hosts_of(job, line("cray", "n2,n3,n1")), "n1 n2 n3\n");
  EXPECT_EQ(read_text(folder.path() / "order"), "1,2,0\n");
  shell(
      "cp order MPICH_RANK_ORDER; tryst map pairs.lua -m m.toml -n 3 --allocation n2,n3,n1 "
      "--map MPICH_RANK_ORDER --budget 0s --export slurm -o back");
  EXPECT_EQ(read_text(folder.path() / "back"), "n3\nn1\nn2\n");
}

TEST_F(RealSlurm, OpenMpi5FollowsTheRulesAcrossNodes) {
  const std::filesystem::path program = mpi_program("openmpi5", "one_call");
  if (!exists(program)) GTEST_SKIP() << "Open MPI 5 is not installed";
  const std::string job = "allreduce -m puhti -n 6 --ppn 3";
  shell("tryst tune " + job + " --sizes 4KiB --mpi openmpi -o rules | grep ^export >exports.sh");
  const auto messages = [&](std::string_view change) {
    // The first call may set the collectives up.
    return on_cluster(fmt::format(". ./exports.sh; {}; OMPI_MCA_pml_monitoring_enable=1 srun -N 2 "
                                  "--ntasks-per-node=3 {} allreduce 4096 allreduce 4096 | tail -1",
                                  change, shell_word(program.string())))
        .out;
  };
  const std::string simulated =
      json_of(fmt::format("tryst run {} -p size=4KiB {}", job, exports_as_options))["messages"]
          .dump();
  EXPECT_EQ(messages("true"), simulated + "\n");
  EXPECT_THAT(messages("unset OMPI_MCA_coll"),
              testing::AllOf(testing::Ne(simulated + "\n"), testing::Ne("")));
}

class RealSlurmWithRunner : public RealSlurm {
 protected:
  void SetUp() override {
    if (!exists(runner_path("openmpi"))) GTEST_SKIP() << "Open MPI is not installed";
    RealSlurm::SetUp();
  }
};

TEST_F(RealSlurmWithRunner, TheDocumentedLauncherFillsEachNodeAndGetsTheVariables) {
  EXPECT_THAT(read_text(source_path("docs/tutorials/operator.md")),
              HasSubstr(std::string(srun_launcher)));
  // With --map, validate fails unless each rank is where it should be.
  const Outcome outcome = on_cluster(fmt::format(
      "tryst validate ring -m m.toml -n 5 --ppn 2 --map block --mpi openmpi --budget 0s "
      "--env btl_tcp_eager_limit=8k --launcher 'printenv OMPI_MCA_btl_tcp_eager_limit >seen; {}'",
      srun_launcher));
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(read_text(folder.path() / "seen"), "8k\n");
}

TEST_F(RealSlurmWithRunner, ABatchJobRunsFromAnyFolderAndItsNextStepReadsIt) {
  folder.write("site.rules", "1  2 1 1 1  0 1 0 0\n");
  const std::string printed =
      shell(
          "tryst batch allreduce -o job --mpi openmpi -m m.toml -n 5 --ppn 2 --budget 0s "
          "--set collectives.selection=site.rules --env btl_tcp_eager_limit=8k | tail -2")
          .out;
  EXPECT_THAT(read_text(folder.path() / "job/job.sh"),
              HasSubstr("\nexport OMPI_MCA_btl_tcp_eager_limit=8k\n"));
  EXPECT_THAT(printed, testing::AllOf(HasSubstr("/m.toml"), HasSubstr("/site.rules"),
                                      HasSubstr("limit=8k")));
  const Outcome outcome = on_cluster(
      "export SBATCH_WAIT=1; sbatch -D job job/job.sh & sbatch -D slurm job/job.sh; wait $!\n" +
      printed + "ls results-*.out | wc -l");
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("-n 5 --ppn 2"), testing::EndsWith("\n3\n")));
}

TEST_F(RealSlurmWithRunner, OneJobCalibrates) {
  shell(
      "tryst batch -o . --mpi openmpi -m m.toml -n 4 --ppn 2 --budget 0s "
      "--env btl_tcp_eager_limit=8k");
  const Outcome job = on_cluster("sbatch --wait job.sh");
  ASSERT_EQ(job.status, 0) << job;
  const Measurements measurements =
      read_measurements({folder.path() / std::string(trim(shell("ls results-*.out").out))});
  std::vector<std::string> names;
  names.reserve(measurements.cases.size());
  for (const MeasuredCase& row : measurements.cases) names.push_back(row.name());
  EXPECT_THAT(names, testing::IsSupersetOf(
                         {"pingpong size=8 -n 2 --ppn 1", "message_rate size=8 -n 4 --ppn 2",
                          "allreduce size=512 -n 2 --ppn 2", "alltoall size=512 -n 4 --ppn 2"}));

  SavedRig rig(measurements.jobs.at(0));
  const WantedPlacement apart{{{0, 0}, {1, 0}}};
  const Survey survey = survey_way(rig, apart);
  EXPECT_FALSE(survey.is_within_node);
  // Open MPI 4's header takes 56 B of the limit.
  EXPECT_EQ(survey.eager_limit, 8_KiB - 56_B);
}

TEST_F(RealSlurmWithRunner, ABatchJobFollowsItsMapping) {
  folder.write("given.map", "4\n1\n4\n2\n1\n");
  shell("tryst batch ring -o . --mpi openmpi -m m.toml -n 5 --ppn 2 --map given.map --budget 0s");
  const Outcome outcome = on_cluster(
      R"(sbatch --wait -Q job.sh >/dev/null; grep -o '"host":"n.' results-*.out | cut -c9- | xargs)");
  EXPECT_EQ(outcome.out, "n3 n1 n3 n2 n1\n") << outcome;
  const Measurements measurements =
      read_measurements({folder.path() / std::string(trim(shell("ls results-*.out").out))});
  EXPECT_EQ(measurements.cases.at(0).placement,
            (Placement{{4, 0}, {1, 0}, {4, 1}, {2, 0}, {1, 1}}));
}

/// Two nodes, each with all the CPUs of this computer.
class BindingSlurm : public RealSlurmWithRunner {
 protected:
  void SetUp() override {
    if (!has_two_plain_cores()) GTEST_SKIP() << "this needs hwloc's programs, and CPUs 0 and 1";
    RealSlurmWithRunner::SetUp();
    write_binding_files(folder);
  }

  std::string cluster_shape() const override { return "2 $(nproc) task/affinity"; }
};

TEST_F(BindingSlurm, BindsTheRanksAsMapExported) {
  for (const char* format : {"slurm", "cray"}) {
    const std::string line = json_of(
        fmt::format("tryst map pairs.lua -m m.toml -n 4 --ppn 2 --bind backwards --budget 0s "
                    "-o order --allocation n1,n2 --export {}",
                    format))["launch"];
    EXPECT_EQ(on_cluster(fmt::format("salloc -Q -N 2 --exclusive bash -c {} | sort | xargs",
                                     shell_word(line)))
                  .out,
              "0:1 1:0 2:1 3:0\n")
        << line;
  }
}

TEST_F(BindingSlurm, ABatchJobBindsItsRanks) {
  shell("tryst batch ring -o . --mpi openmpi -n 2 --ppn 2 --bind backwards --budget 0s");
  const Outcome job =
      on_cluster(fmt::format("RUNNER={} TRYST_RUNNER=$PWD/watched sbatch --wait job.sh",
                             shell_word(runner_path("openmpi").string())));
  ASSERT_EQ(job.status, 0) << job;
  EXPECT_EQ(shell("sort seen | xargs").out, "0:1 1:0\n");
  EXPECT_THAT(json_of("tryst validate --from results-*.out")["cases"][0]["name"],
              testing::EndsWith("--bind 1,0"));
}

TEST_F(RealSlurmWithRunner, ABatchJobSaysWhenSrunLacksItsMpiOption) {
  shell("tryst batch ring -o . --mpi openmpi --budget 0s");
  EXPECT_NE(on_cluster("SLURM_MPI_TYPE=none sbatch --wait -o log job.sh").status, 0);
  EXPECT_THAT(read_text(folder.path() / "log"), HasSubstr("SLURM_MPI_TYPE=pmix"));
}

TEST_F(RealSlurm, AnArrayGivesEverySweepItsResults) {
  const std::string sweep = "tryst sweep ring -m m.toml --vary size=1..6 --csv ";
  const Outcome outcome = on_cluster(
      fmt::format("{0} alone.csv -n 5\n"
                  "sbatch --wait --array=2,3,5 --wrap '{0} shared.csv -n 5; "
                  "n=$SLURM_ARRAY_TASK_ID; {0} $n.csv -n $n'\n"
                  "cmp alone.csv shared.csv; cmp alone.csv 5.csv; cat 2.csv 3.csv | grep -c done",
                  sweep));
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, testing::EndsWith("\n12\n"));
}

}  // namespace
}  // namespace tryst
