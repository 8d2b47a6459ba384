#include <fmt/format.h>

#include "machine/checks.hpp"
#include "study/scenario.hpp"
#include "tests/support/support.hpp"

namespace tryst {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct IdleCase {
  std::string key;
  std::string value;
  /// On the preset "torus", the key is idle under the first settings and acts under the second.
  SettingTexts idle;
  SettingTexts acting;
};

Machine torus_with(SettingTexts settings, const SettingTexts& more = {}) {
  settings.insert(settings.end(), more.begin(), more.end());
  return load_machine(MachineRequest{"torus", settings});
}

Time time_of_alltoall(SettingTexts settings, const SettingTexts& more = {}) {
  settings.insert(settings.end(), more.begin(), more.end());
  return simulate(prepare({.workload = "alltoall",
                           .parameters = {{"size", "64KiB"}, {"iterations", "1"}},
                           .machine = {"torus", settings},
                           .ranks = 6,
                           .ranks_per_node = 2}))
      .job.time;
}

TEST(UnreadSettings, AKeyThatChangesNothingGetsAWarning) {
  const SettingTexts star{{"topology.kind", "star"}};
  const SettingTexts packets{{"network.model", "packet"}};
  const SettingTexts pipelined{{"mpi.long_protocol", "pipelined"}};
  const std::vector<IdleCase> cases{
      {"network.link_bandwidth", "1MB/s", star, {}},
      {"network.hop_latency", "1ms", star, {}},
      {"network.global_bandwidth", "1MB/s", {}, {{"topology.kind", "dragonfly"}}},
      {"network.routing", "valiant", {{"network.model", "latency"}}, {}},
      {"network.flow_tolerance", "0.1", packets, {}},
      {"network.packet_size", "64B", {{"network.flow_tolerance", "0"}}, packets},
      {"network.packet_header", "1KiB", {}, packets},
      {"network.buffer_size", "4KiB", {{"network.flow_tolerance", "0"}}, packets},
      {"nic.list_size", "1", {}, {{"nic.matching", "full"}}},
      {"nic.match_cost", "1ms", {}, {{"nic.matching", "expected"}}},
      {"nic.offload_threshold", "1MB", {{"nic.matching", "full"}}, {{"nic.matching", "expected"}}},
      {"nic.match_mode", "software", {{"nic.matching", "expected"}}, {{"nic.matching", "full"}}},
      {"nic.fetch_latency", "1ms", {}, {{"nic.inline_limit", "8"}, {"nic.fetch_latency", "1ns"}}},
      {"nic.rendezvous_eager_size", "8KiB", pipelined, {}},
      {"mpi.long_protocol", "put", {{"mpi.eager_limit", "unlimited"}}, {}},
      {"mpi.fragment_size", "1KiB", {}, pipelined},
      {"mpi.pipeline_depth", "1", {}, pipelined},
      {"mpi.cache_size", "1KiB", {}, {{"mpi.cache_miss_bandwidth", "1GB/s"}}},
      {"mpi.thread_slowdown", "3", {}, {{"mpi.progress", "thread"}}},
      {"mpi.request_attach_cost", "1ms", {{"mpi.waitall", "rescan"}}, {}},
      {"shared_memory.fragment_size", "1KiB", {}, {{"shared_memory.copy", "double_copy"}}},
      {"noise.period", "1ms", {}, {{"noise.kind", "periodic"}}},
      {"failures.victim", "rank", {}, {{"failures.mtbf", "1h"}}},
  };
  for (const auto& [key, value, idle, acting] : cases) {
    const SettingTexts change{{key, value}};
    EXPECT_EQ(time_of_alltoall(idle, change), time_of_alltoall(idle)) << key;
    EXPECT_THAT(unread_settings(torus_with(idle, change)),
                ElementsAre(HasSubstr("--set: " + key + " has no effect")));
    EXPECT_THAT(unread_settings(torus_with(acting, change)), IsEmpty()) << key;
  }
}

TEST(UnreadSettings, OnlyAMistakeInAFileGetsAWarning) {
  const std::string text =
      "[network]\nmodel = 'packet'\nbuffer_size = '8KiB'\nflow_tolerance = 0.01";
  Machine machine = parse_machine(text, "m.toml");
  EXPECT_THAT(unread_settings(machine), ElementsAre(HasSubstr("m.toml:4: network.flow_tolerance")));
  set_from_options(machine, {{"network.model", "flow"}});
  EXPECT_THAT(unread_settings(machine), IsEmpty());
  for (const std::string& name : preset_names()) {
    EXPECT_THAT(unread_settings(parse_machine(describe_machine(load_machine(name)), "m.toml")),
                IsEmpty())
        << name;
  }
}

Scenario ring_on(const std::string& preset, const std::string& hosts) {
  return prepare({.workload = "ring", .machine = {preset}, .ranks = 2, .allocation = hosts});
}

TEST(Presets, KnowTheirMachinesFirstAndLastHosts) {
  const std::map<std::string, std::string> ends{{"archer2", "nid001000,nid006859"},
                                                {"lumi", "nid001000,nid003047"},
                                                {"frontier", "frontier00001,frontier10496"},
                                                {"mahti", "c1101,c6378"},
                                                {"puhti", "r01c01,r18c48"}};
  for (const auto& [preset, hosts] : ends) {
    const Scenario scenario = ring_on(preset, hosts);
    EXPECT_EQ(scenario.placement, (Placement{{0}, {scenario.topology->node_count() - 1}}))
        << preset;
  }
  EXPECT_THAT(ring_on("archer2", "nid[001000-001001]").workload.warnings, IsEmpty());
  EXPECT_THAT(ring_on("puhti", "r05c49,r07c01").workload.warnings,
              ElementsAre(HasSubstr("is assumed")));
  EXPECT_THAT(ring_on("theta", "nid[00008-00009]").workload.warnings,
              ElementsAre(HasSubstr("a guess")));
}

}  // namespace
}  // namespace tryst
