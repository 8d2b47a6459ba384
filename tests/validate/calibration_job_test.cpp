#include "runner/job/calibration_job.hpp"

#include <set>

#include "machine/binding.hpp"
#include "machine/machine_file.hpp"
#include "runner/job/hosts.hpp"
#include "runner/job/rows.hpp"
#include "sim/text.hpp"
#include "tests/support/mutated.hpp"
#include "tests/support/support.hpp"
#include "validate/calibration/probed_jobs.hpp"
#include "validate/fitting/rows/prediction.hpp"
#include "validate/measurements/job_output.hpp"
#include "validate/rigs/simulated_rig.hpp"

namespace tryst {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Full nodes of this machine, as the runner would report them.
std::vector<Site> bound_sites(const Machine& machine, int nodes) {
  std::vector<Site> sites;
  for (int node = 0; node < nodes; ++node) {
    for (const Core& core : bound_cores(machine, static_cast<std::int32_t>(machine.node.cores))) {
      sites.push_back(
          {"n" + std::to_string(node), core.socket, core.numa, 0, false, core.number, core.cache});
    }
  }
  return sites;
}

std::vector<std::vector<Rank>> ranks_labelled(const std::vector<JobStage>& stages,
                                              std::string_view label) {
  std::vector<std::vector<Rank>> found;
  for (const JobStage& stage : stages) {
    if (stage.label == label) found.push_back(stage.ranks);
  }
  return found;
}

TEST(JobRows, CoverEachLevelTheNicsAndTheCollectives) {
  using Ranks = std::vector<Rank>;
  const Machine machine{
      .node = {.cores = 16, .sockets = 2, .numa_per_socket = 2, .cores_per_cache = 2}};
  const std::vector<JobStage> stages = row_stages(bound_sites(machine, 4));
  EXPECT_THAT(ranks_labelled(stages, "between caches"),
              ElementsAre(Ranks{0, 2}, Ranks{0, 1, 2, 3}));
  EXPECT_THAT(ranks_labelled(stages, "between NUMA domains"),
              ElementsAre(Ranks{0, 4}, Ranks{0, 1, 4, 5}, Ranks{0, 1, 2, 3, 4, 5, 6, 7}));
  EXPECT_THAT(ranks_labelled(stages, "between sockets"),
              ElementsAre(Ranks{0, 8}, Ranks{0, 1, 8, 9}, testing::SizeIs(8), testing::SizeIs(16)));
  EXPECT_THAT(ranks_labelled(stages, "neighbours").at(0), ElementsAre(0, 2, 1, 3));
  EXPECT_THAT(ranks_labelled(stages, "spread over the node").at(0), ElementsAre(0, 8, 16, 24));
  EXPECT_THAT(ranks_labelled(stages, "from NUMA domain 3"), ElementsAre(Ranks{12, 28}));

  std::vector<Rank> collectives;
  for (const JobStage& stage : stages) {
    if (stage.plan.cases.front().name == "barrier") collectives.push_back(stage.plan.ranks);
  }
  EXPECT_THAT(collectives, ElementsAre(4, 16, 2, 32, 4, 64));
}

TEST(JobRows, FitAnyLaunch) {
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    std::vector<Site> sites(2 + random.below(20));
    const int hosts = 1 + random.below(5);
    for (Site& site : sites) {
      const auto cache = static_cast<std::int16_t>(random.below(8));
      site = {.host = std::to_string(random.below(hosts)),
              .socket = static_cast<std::int16_t>(cache / 4),
              .numa = static_cast<std::int16_t>(cache / 2),
              .core = trial % 4 == 0 ? -1 : cache,
              .cache = cache};
    }
    for (const JobStage& stage : row_stages(sites)) {
      const std::set<Rank> distinct(stage.ranks.begin(), stage.ranks.end());
      EXPECT_EQ(std::ssize(distinct), stage.plan.ranks);
      EXPECT_GE(stage.plan.ranks, 2);
      EXPECT_LT(*distinct.rbegin(), std::ssize(sites));
    }
  }
}

TEST(MappedJob, PicksItsRanksFromTheLaunch) {
  const std::vector<Site> sites{{"a"}, {"a"}, {"b"}, {"b"}};
  EXPECT_THAT(processes_for(std::vector{1, 0, 1}, sites), ElementsAre(2, 0, 3));
  EXPECT_THAT(error_of([&] { processes_for(std::vector{0, 2}, sites); }), HasSubstr("3 hosts"));
  EXPECT_THAT(error_of([&] { processes_for(std::vector{1, 1, 1}, sites); }),
              HasSubstr("3 ranks on b, and the launcher gave it 2"));
}

/// The output of a job on two nodes of a machine that only the simulator has.
class SimulatedJob : public testing::Test {
 protected:
  static Machine truth() {
    return parse_machine(R"(
      [node]
      cores = 4
      sockets = 2
      socket_link_latency = "200ns"
      [network]
      latency = "1us"
      injection_bandwidth = "10GB/s"
      [nic]
      matching = "full"
      [mpi]
      eager_limit = "12345B"
      [shared_memory]
      latency = "100ns"
      eager_limit = "4040B"
      copy_bandwidth = "8GB/s"
      single_copy_setup = "1us"
      single_copy_bandwidth = "16GB/s")",
                         "truth.toml");
  }

  static std::string stage_text(const JobStage& stage, const Results& results) {
    std::string text = format_stage(stage) + "\n";
    const auto add = [&](const Record& record) { text += format_record(record) + "\n"; };
    for (const Site& site : results.sites) add(site);
    add(record::Cases{results.cases.size()});
    for (std::size_t i = 0; i < results.cases.size(); ++i) {
      const CaseResult& result = results.cases[i];
      for (Rank rank = 0; rank < std::ssize(result.matches); ++rank) {
        for (const ReceivedMessage& match : result.matches[rank])
          add(record::Matched{i, rank, match});
      }
      add(record::Turn{i, 0, {result.samples.front().time}});
    }
    add(record::End{});
    return text;
  }

  static std::string make_output() {
    const std::vector<Site> sites = bound_sites(truth(), 2);
    std::string text = std::string(job_plan_mark) +
                       format_plan({.ranks = 8, .binding = CoreBinding(), .calibrates = true}) +
                       "\n";
    for (const Site& site : sites) text += format_record(site) + "\n";
    text += format_record(NodeShape{.cores = 4, .sockets = 2, .cores_per_cache = 2}) + "\n";
    SimulatedRig rig(truth());
    run_calibration_job(sites, 1_s, [&](const JobStage& stage) {
      WantedPlacement wanted;
      for (const Rank rank : stage.ranks) wanted.placement.push_back({rank / 4, rank % 4});
      Results results = rig.measure(stage.plan, wanted).results;
      text += stage_text(stage, results);
      return results;
    });
    return text + format_record(record::End{}) + "\n";
  }

  static const std::string& output() {
    static const std::string text = make_output();
    return text;
  }

  Measurements read(std::string_view text) const {
    return read_measurements({folder.write("job.out", text)});
  }

  ScratchFolder folder;
};

TEST_F(SimulatedJob, ItsRowsSayWhereTheyRan) {
  const std::vector<MeasuredCase> rows = read(output()).cases;
  const auto time_of = [&](std::string_view name) {
    return std::ranges::find(rows, name, &MeasuredCase::name)->timing().median;
  };
  // 8 B are copied in and out at 8 GB/s.
  EXPECT_EQ(time_of("pingpong size=8 -n 2 --ppn 2"), 102_ns);
  EXPECT_EQ(time_of("pingpong size=8 -n 2 --ppn 2 (between sockets)"), 302_ns);
  // The NIC is on socket 0 at both ends, and each pays a quarter of the 200 ns to reach it.
  EXPECT_EQ(time_of("pingpong size=8 -n 2 --ppn 1 (from NUMA domain 1)") -
                time_of("pingpong size=8 -n 2 --ppn 1"),
            100_ns);
  const std::vector<CasePrediction> again = predict(rows, truth());
  for (std::size_t i = 0; i < rows.size(); ++i)
    EXPECT_NEAR(relative_error(again[i], rows[i]), 0, 1e-3) << rows[i].name();
}

TEST_F(SimulatedJob, ShowsTheBehavioursAndTheNode) {
  const Measurements measurements = read(output());
  const Machine base = parse_machine("[node]\nthreads_per_core = 2", "base.toml");
  const Calibration found = calibrate_after_probes(
      measurements.jobs, base, [](const Machine& probed, const KeySet& settled) {
        EXPECT_TRUE(settled.contains("mpi.eager_limit"));
        Calibration spoilt{.machine = probed};
        spoilt.machine.protocols.mpi.eager_limit = 8_KiB;
        return spoilt;
      });
  const ProtocolConfig& protocols = found.machine.protocols;
  EXPECT_EQ(protocols.mpi.eager_limit, 12345_B);
  EXPECT_EQ(protocols.shared_memory.eager_limit, 4040_B);
  EXPECT_EQ(protocols.nic.matching, NicMatching::full);
  EXPECT_EQ(protocols.mpi.long_protocol, LongProtocol::get);
  EXPECT_EQ(found.machine.provenance_of("mpi.progress").origin, Origin::measured);
  EXPECT_NEAR(found.machine.network.latency.seconds(), 1e-6, 2e-8);
  EXPECT_EQ(found.machine.node.sockets, 2);
  EXPECT_EQ(found.machine.node.threads_per_core, 2);
  EXPECT_THAT(found.warnings,
              testing::Contains(HasSubstr("hwloc found node.threads_per_core = 1")));
}

TEST_F(SimulatedJob, ATimeLimitLosesOnlyTheLastStagesAndDamageIsRefused) {
  const Measurements cut = read(output().substr(0, output().size() - 500));
  EXPECT_THAT(cut.warnings, ElementsAre(HasSubstr("job.out:1: this job was cut off after")));
  EXPECT_EQ(cut.jobs.at(0).launches.size(), 7);
  EXPECT_EQ(std::ranges::max(cut.cases, {}, &MeasuredCase::ranks).ranks, 8);
  EXPECT_THAT(error_of([&] { read(output().substr(0, 5000)); }), HasSubstr("did the job fail?"));

  const std::string small =
      output().substr(0, output().find("@tryst-stage")) +
      stage_text({.ranks = {0, 5}, .plan = {.cases = {sentinel_case()}}, .messages = {16}},
                 {.sites = {{"n0"}, {"n1"}}, .cases = {{.samples = {{0, 1_us}}}}});
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    EXPECT_THAT(error_of([&] { read(mutated(small, random)); }),
                testing::AnyOf(HasSubstr("job.out"), HasSubstr("no error")));
  }
}

}  // namespace
}  // namespace tryst
