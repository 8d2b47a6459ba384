#include "machine/machine_file.hpp"

#include "machine/checks.hpp"
#include "machine/settings.hpp"
#include "sim/files/files.hpp"
#include "tests/support/support.hpp"

namespace tryst {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Machine machine_of(std::string_view text) { return parse_machine(text, "m.toml"); }

TEST(MachineFile, WhatIsNotSetCostsNothing) {
  const Machine machine = machine_of("format = 1\n[mpi]\n");
  EXPECT_EQ(machine.network.latency, 0_ns);
  EXPECT_TRUE(machine.network.link_bandwidth.is_unlimited());
  EXPECT_EQ(machine.node.cores, unlimited_count);
  EXPECT_THAT(machine.provenance, IsEmpty());
}

TEST(MachineFile, ReadsEachKindOfValue) {
  const Machine machine = machine_of(R"(
    node.cores = 8
    [topology]
    kind = "Torus"
    dims = [4, 2]
    slow_links = [["a", "b", "8Gb/s"]]
    [nic]
    gap = "1.5 us"
    starts_active = false
    list_size = "unlimited"
    [mpi]
    eager_limit = 4096
    header_size = "2kB"
    thread_slowdown = 2
  )");
  EXPECT_EQ(machine.node.cores, 8);
  EXPECT_EQ(machine.topology.kind, TopologyKind::torus);
  EXPECT_THAT(machine.topology.dims, ElementsAre(4, 2));
  EXPECT_THAT(machine.topology.slow_links, ElementsAre(Cable{"a", "b", Rate(1e9)}));
  EXPECT_EQ(machine.network.gap, 1500_ns);
  EXPECT_FALSE(machine.protocols.nic.starts_active);
  EXPECT_EQ(machine.protocols.nic.list_size, unlimited_count);
  EXPECT_EQ(machine.protocols.mpi.eager_limit, 4_KiB);
  EXPECT_EQ(machine.protocols.mpi.header_size, 2000_B);
  EXPECT_EQ(machine.protocols.mpi.thread_slowdown, 2.0);
}

TEST(MachineFile, ErrorsNameTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"\nformat = 2\nnew_key = 1", "m.toml:2: format 2 is newer"},
      {"[mpi]\neager_limt = 1",
       R"(m.toml:2: unknown key "mpi.eager_limt"; did you mean "mpi.eager_limit"?)"},
      {"[network]\ngap = '1ns'", R"(did you mean "nic.gap"?)"},
      {"[netwrk]", R"(m.toml:1: unknown key "netwrk"; did you mean "network"?)"},
      {"extend = 'lumi'", R"(did you mean "extends"?)"},
      {"[mpi]\nextends = 'lumi'", "m.toml:2: extends belongs above the first section"},
      {"extends = 'lumy'",
       R"(m.toml:1: "lumy" is neither a preset nor a file; did you mean "lumi"?)"},
      {"[network]\nlatency = 5", R"(m.toml:2: network.latency: "5" needs a unit)"},
      {"[network]\nlatency = 5us", R"(need quotes: latency = "5us")"},
      {"[network]\nlatency = ['5us']", "expected one value"},
      {"[network]\nlatency = {}", "m.toml:2: network.latency: expected one value"},
      {"[network]\nmodel = 'flo'", R"(did you mean "flow"?)"},
      {"[node]\ncores = 0", "m.toml:2: node.cores: 0 is below the least value, 1"},
      {"[node]\ncores = 1.5", "not a whole number"},
      {"[node]\nsockets = 4294967297", "passes the limit"},
      {"[topology]\ndims = [4, -1]", "-1 is negative"},
      {"[mpi]\nthread_slowdown = nan", "is not a number"},
      {"[origin.guessed]\nmpi = ''", R"(m.toml:2: unknown origin "guessed")"},
      {"[origin.assumed]\nmpi.eager = ''", R"(m.toml:2: unknown key "mpi.eager")"},
  };
  for (const auto& bad : cases) {
    EXPECT_THAT(error_of([&] { machine_of(bad.first); }), HasSubstr(bad.second));
  }
}

TEST(MachineFile, WhatCannotBeSimulatedIsRefusedAtItsLine) {
  EXPECT_THAT(error_of([] { check_machine(machine_of("[noise]\nkind = 'periodic'")); }),
              HasSubstr("m.toml:2: noise.period, 0 s, must be longer"));
  EXPECT_THAT(error_of([] { check_machine(machine_of("\n[topology]\nkind = 'torus'")); }),
              testing::AllOf(HasSubstr("m.toml:3:"), HasSubstr("dims")));
}

TEST(MachineFile, ExtendsAndPathsAreRelativeToTheFile) {
  const ScratchFolder folder;
  std::filesystem::create_directory(folder.path() / "site");
  folder.write("site/base.toml", "extends = 'loggp'\ncollectives.selection = 'rules.txt'");
  const Machine machine =
      load_machine(folder.write("m.toml", "extends = 'site/base.toml'\nnic.gap = '7ns'"));
  EXPECT_EQ(machine.network.latency, 2500_ns);
  EXPECT_EQ(machine.network.gap, 7_ns);
  EXPECT_EQ(machine.collectives.selection, folder.path() / "site/rules.txt");
  EXPECT_EQ(machine.provenance_of("network.latency").origin, Origin::published);
  EXPECT_EQ(machine.provenance_of("nic.gap").origin, Origin::file);

  write_machine(folder.path() / "site/copy.toml", machine);
  EXPECT_THAT(read_text(folder.path() / "site/copy.toml"), HasSubstr("selection = \"rules.txt\""));
  EXPECT_THAT(error_of([&] { load_machine(folder.write("loop.toml", "extends = 'loop.toml'")); }),
              HasSubstr("in a circle"));
}

TEST(MachineFile, AKeysOriginOutranksItsSections) {
  const Machine machine = machine_of(R"(
    mpi = { send_overhead = "1us", recv_overhead = "1us" }
    origin.measured.mpi.recv_overhead = "ping-pong"
    origin.assumed.mpi = "a guess"
  )");
  EXPECT_EQ(machine.provenance_of("mpi.send_overhead").source, "a guess");
  EXPECT_EQ(machine.provenance_of("mpi.recv_overhead").origin, Origin::measured);
  EXPECT_EQ(machine.provenance_of("mpi.match_cost").origin, Origin::by_default);
}

TEST(MachineFile, SetTakesValuesAsPeopleTypeThem) {
  for (const char* dims : {"[8, 4]", "8,4", "8x4"}) {
    Machine machine;
    set_from_options(machine, {{"topology.dims", dims}, {"network.latency", "\"2us\""}});
    EXPECT_THAT(machine.topology.dims, ElementsAre(8, 4));
    EXPECT_EQ(machine.network.latency, 2_us);
    EXPECT_EQ(machine.provenance_of("network.latency").origin, Origin::set);
  }
  Machine machine;
  set_from_options(machine,
                   {{"topology.slow_links", "switch (0,1) -> switch (0,2) @ 1GB/s; a -> b"}});
  EXPECT_THAT(machine.topology.slow_links,
              ElementsAre(Cable{"switch (0,1)", "switch (0,2)", Rate(1e9)}, Cable{"a", "b"}));
}

TEST(MachineFile, WarnsOfAKeyThatThisTopologyDoesNotRead) {
  EXPECT_THAT(unread_settings(machine_of("[topology]\nkind = 'star'\ngroups = 2")),
              ElementsAre(HasSubstr("m.toml:3: topology.groups has no effect")));
  EXPECT_THAT(unread_settings(machine_of("extends = 'torus'\ntopology.groups = 2")),
              testing::SizeIs(1));
  EXPECT_THAT(unread_settings(machine_of("extends = 'torus'\ntopology.kind = 'star'")), IsEmpty());
}

void expect_same_settings(const Machine& actual, const Machine& expected) {
  const auto ours = settings_of(actual);
  const auto theirs = settings_of(expected);
  ASSERT_EQ(ours.size(), theirs.size());
  for (std::size_t i = 0; i < ours.size(); ++i) {
    EXPECT_TRUE(ours[i].value == theirs[i].value) << ours[i].key();
    EXPECT_EQ(ours[i].provenance.source, theirs[i].provenance.source) << ours[i].key();
  }
}

TEST(MachineFile, WhatIsWrittenReadsBackTheSame) {
  Machine machine = load_machine("loggp");
  machine.protocols.mpi.match_cost = 1234_ps;
  machine.protocols.mpi.thread_slowdown = 1.43;
  machine.protocols.mpi.copy_bandwidth = Rate(1e10 / 3);
  machine.provenance["mpi.copy_bandwidth"] = {Origin::measured, "on \"né\\1\"\n± 2%"};
  expect_same_settings(machine_of(machine_file_text(machine, ".")), machine);
  expect_same_settings(machine_of(describe_machine(machine)), machine);
}

TEST(Presets, EveryValueHasItsOriginAndSource) {
  for (const std::string& name : preset_names()) {
    const Machine machine = load_machine(name);
    EXPECT_THAT(unread_settings(machine), IsEmpty()) << name;
    for (const auto& [key, provenance] : machine.provenance) {
      EXPECT_THAT(provenance.origin,
                  testing::AnyOf(Origin::published, Origin::assumed, Origin::measured))
          << name << key;
      EXPECT_NE(provenance.source, "") << name << key;
    }
  }
}

TEST(Presets, HaveThePublishedNumberOfNodes) {
  const std::map<std::string, NodeId> nodes{
      {"archer2", 5860}, {"frontier", 9856},  {"fugaku", 158'976}, {"lumi", 2048},
      {"mahti", 1404},   {"mira", 49'152},    {"puhti", 682},      {"theta", 3456},
      {"torus", 4096},   {"dragonfly", 8192}, {"lumi-g", 2976},    {"abci", 1088}};
  for (const auto& [name, count] : nodes)
    EXPECT_EQ(topology_of(load_machine(name))->node_count(), count) << name;
}

}  // namespace
}  // namespace tryst
