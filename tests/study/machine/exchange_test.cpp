#include "machine/exchange/exchange.hpp"

#include <fmt/format.h>

#include "machine/checks.hpp"
#include "machine/machine_file.hpp"
#include "tests/study/machine/imported.hpp"

namespace tryst {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Import, SlurmsFilesGiveOneTree) {
  for (const std::string_view text : {
           "SwitchName=s0 Nodes=dev[08-10]\nSwitchName=s1 Nodes=gpu1,gpu2\nSwitchName=top "
           "Switches=s[0-1]",
           "# a tree\r\nswitchname = s0\tNODES=dev[08-10] LinkSpeed=9\r\n\r\nSwitchName=s1 \\\r\n "
           "Nodes=gpu[1-2] # x\r\n"
           "SwitchName=top Level=1 Nodes=dev[08-10],gpu[1-2] Switches=s0,s1",
           "BlockName=s0 Nodes=dev[08-10]\nBlockName=s1 Nodes=gpu[1-2]\nBlockSizes=2",
           "- {topology: none, cluster_default: true, flat: true}\n"
           "- topology: fabric\n  tree:\n    switches:\n      - switch: s0\n        nodes: "
           "dev[08-10]\n"
           "      - {switch: s1, nodes: [gpu1, gpu2]}\n      - switch: top\n        children: "
           "s[0-1]\n",
       }) {
    const ImportedMachine fabric = imported(text);
    EXPECT_EQ(counts_of(fabric), "3 switches, 2 links, 5 adapters, 5 nodes") << text;
    const auto topology = topology_of(fabric.machine);
    EXPECT_EQ(topology->node_name(1), "dev09");
    EXPECT_EQ(topology->hops(0, 2), 0);
    EXPECT_EQ(topology->hops(0, 4), 2);
    EXPECT_THAT(fabric.warnings, Contains(HasSubstr("does not give network.link_bandwidth")));
  }
}

constexpr std::string_view small_ib_dump = R"(switchguid=0xa(a)
Switch	8 "S-a"		# "MF0;leaf1:MSB7800/U1" enhanced port 0 lid 1 lmc 0
[1]	"H-1"[1](1) 		# "alpha mlx5_0" lid 3 4xEDR
[2]	"H-2"[1](2) 		# "alpha mlx5_1" lid 4 4xEDR
[7]	"S-b"[7]		# "MF0;leaf2:MSB7800/U1" lid 2 4xHDR
[8]	"S-b"[8]		# "MF0;leaf2:MSB7800/U1" lid 2 4xHDR

Switch	8 "S-b"		# "MF0;leaf2:MSB7800/U1" enhanced port 0 lid 2 lmc 0
[1]	"H-3"[1](3) 		# "beta HCA-1" lid 5 1xQDR
[7]	"S-a"[7]		# "MF0;leaf1:MSB7800/U1" lid 1 4xHDR
[8]	"S-a"[8]		# "MF0;leaf1:MSB7800/U1" lid 1 4xHDR

Ca	1 "H-1"		# "alpha mlx5_0"
[1](1) 	"S-a"[1]		# lid 3 lmc 0 "MF0;leaf1:MSB7800/U1" lid 1 4xEDR
Ca	1 "H-2"		# "alpha mlx5_1"
[1](2) 	"S-a"[2]		# lid 4 lmc 0 "MF0;leaf1:MSB7800/U1" lid 1 4xEDR
Ca	1 "H-3"		# "beta HCA-1"
[1](3) 	"S-b"[1]		# lid 5 lmc 0 "MF0;leaf2:MSB7800/U1" lid 2 1xQDR
)";

TEST(Import, IbnetdiscoverGivesCablesAndRates) {
  EXPECT_EQ(counts_of(imported(small_ib_dump)), "2 switches, 2 links, 3 adapters, 3 nodes");
  const ImportedMachine fabric = imported(small_ib_dump, {.by_host = true});
  const Machine& machine = fabric.machine;
  EXPECT_EQ(counts_of(fabric), "2 switches, 2 links, 3 adapters, 2 nodes");
  EXPECT_THAT(machine.topology.graph.hosts, ElementsAre("alpha", "beta"));
  EXPECT_EQ(machine.network.link_bandwidth, Rate(25e9));
  EXPECT_EQ(machine.network.injection_bandwidth, Rate(12.5e9));
  EXPECT_THAT(machine.topology.graph.cables, Contains(Cable{"beta", "leaf2", Rate(1e9)}));
}

TEST(Import, APublicInfinibandFabric) {
  const auto file = shared_data("topology-ibnetdiscover/example.out");
  if (!std::filesystem::exists(file)) GTEST_SKIP();
  EXPECT_EQ(counts_of(import_machine(file, {}, {}, {})),
            "40 switches, 532 links, 582 adapters, 582 nodes");
}

/// Two groups of two routers with a node each, and a global link from each slot given.
std::string small_cray_dump(int global_slots) {
  std::string dump;
  for (const int group : {0, 1}) {
    for (const int slot : {0, 1}) {
      const auto port = [](int g, int s) {
        return fmt::format("c{0}-0c0s{1}a0l00({0}:0:{1})", g, s);
      };
      dump += fmt::format(
          "{0} green -> {1}\n{0} blue -> {2}\n{0} ptile -> processor\n{0} ptile -> processor\n",
          port(group, slot), port(group, 1 - slot),
          slot < global_slots ? port(1 - group, slot) : "unused");
    }
  }
  return dump;
}

TEST(Import, ACrayDumpIsAnAriesOrAGraph) {
  const ImportedMachine regular = imported(small_cray_dump(2));
  EXPECT_EQ(counts_of(regular), "4 switches, 4 links, 4 adapters, 4 nodes");
  EXPECT_EQ(regular.machine.topology.kind, TopologyKind::aries);
  const ImportedMachine graph = imported(small_cray_dump(1), {.as_graph = true});
  EXPECT_EQ(graph.machine.topology.graph.hosts.back(), "c1-0c0s1n0");
  EXPECT_EQ(topology_of(graph.machine)->hops(1, 3), 3);
}

TEST(Import, ThetasDumpHasTheLinksOfItsPreset) {
  const auto file = shared_data("topology-theta/theta.interconnect.gz");
  if (!std::filesystem::exists(file)) GTEST_SKIP();
  const std::size_t cables = (12'960 + 12'960 + 3456) / 2;
  EXPECT_EQ(import_machine(file, {.as_graph = true}, {}, {}).links, cables);
  const ImportedMachine regular = import_machine(file, {}, {}, {});
  EXPECT_EQ(regular.machine.topology.kind, TopologyKind::aries);
  EXPECT_EQ(regular.links, cables);
  EXPECT_EQ(cables_of(*topology_of(load_machine("theta"))).size(), cables + 3456);
}

Machine cluster(std::string_view attributes) {
  return imported(fmt::format(R"(<platform><cluster id="c" bw="8Gbps" lat="2us" {}/></platform>)",
                              attributes))
      .machine;
}

TEST(Import, SimGridClusters) {
  const Machine flat = cluster(R"(radical="0-3,8" bb_lat="1e-6" core="4")");
  EXPECT_EQ(flat.topology.nodes, 5);
  EXPECT_EQ(flat.node.cores, 4);
  EXPECT_EQ(flat.network.latency, 5_us);
  EXPECT_EQ(flat.network.injection_bandwidth, Rate(1e9));

  const Machine torus = cluster(R"(radical="0-11" topology="TORUS" topo_parameters="4,3")");
  EXPECT_THAT(torus.topology.dims, ElementsAre(3, 4));
  EXPECT_EQ(torus.network.hop_latency, 2_us);

  const auto tree =
      topology_of(cluster(R"(radical="0-15" topology="FAT_TREE" topo_parameters="2;4,4;1,2;1,2")"));
  EXPECT_EQ(tree->switch_count(), 4 + 2);
  EXPECT_EQ(cables_of(*tree).size(), 16 + 4 * 2 * 2);

  const Machine dragonfly =
      cluster(R"(radical="0-119" topology="DRAGONFLY" topo_parameters="3,4;4,3;5,1;2")");
  EXPECT_EQ(topology_of(dragonfly)->switch_count(), 3 * 4 * 5);
  EXPECT_EQ(dragonfly.network.global_bandwidth, Rate(4e9));
}

TEST(Import, APlainDirectedGraphGetsANodeOnEachVertex) {
  EXPECT_EQ(counts_of(imported(
                R"(<graphml><graph edgedefault="directed"><node id="a"/><node id="b"/><node id="c"/>
    <edge source="a" target="b"/><edge source="b" target="a"/><edge source="b" target="c"/></graph></graphml>)")),
            "3 switches, 2 links, 3 adapters, 3 nodes");
}

TEST(Import, ErrorsNameTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"hello", "none of the formats"},
      {"SwitchName=a Nodes=n1\nSwitchName=b Switches=c", "fabric:2: the switch c is never defined"},
      {"SwitchName=a Nodes=n1\nSwitchName=a Nodes=n2", "fabric:2: a is already defined on line 1"},
      {"SwitchName=a Node=n1", R"(fabric:1: unknown key "Node"; did you mean "nodes"?)"},
      {"- topology: t\n  tree:\n    switches:\n      - switch: a\n        node: n1",
       "fabric:5: unknown key"},
      {"- topology: t\n  tree: [", "fabric:"},
      {std::string(small_ib_dump.substr(0, small_ib_dump.rfind("Ca\t"))),
       "fabric:9: h-3 has no record"},
      {small_cray_dump(2).substr(0, small_cray_dump(2).size() / 2), "is the file cut short?"},
      {"<graphml><graph>\n<edge source='a' target='b'/></graph></graphml>",
       "fabric:2: the edge's source"},
      {"<platform>\n<cluster id='a'</platform>", "fabric:2:"},
      {"<platform><cluster id='a'/><cluster id='b'/></platform>", "with --name: a, b"},
  };
  for (const auto& bad : cases) {
    EXPECT_THAT(error_of([&] { imported(bad.first); }), HasSubstr(bad.second));
  }
}

TEST(Export, GraphmlComesBackAsTheSameFabric) {
  Machine torus = load_machine("torus");
  set_from_options(torus, {{"topology.dims", "4,3,2"}});
  const ImportedMachine copy = imported(export_machine(torus, "", "a.graphml").text);
  EXPECT_EQ(counts_of(copy), "24 switches, 72 links, 24 adapters, 24 nodes");
  EXPECT_EQ(copy.machine.network.link_bandwidth, torus.network.link_bandwidth);
  EXPECT_EQ(copy.machine.network.hop_latency, torus.network.hop_latency);
  const auto before = topology_of(torus);
  const auto after = topology_of(copy.machine);
  for (NodeId node = 0; node < 24; ++node) EXPECT_EQ(after->hops(5, node), before->hops(5, node));
}

TEST(Export, NamesStayText) {
  const std::string name = R"(a"<b>&\)";
  const Machine machine{
      .topology = {.kind = TopologyKind::graph, .graph = {{"s"}, {name}, {{name, "s"}}}}};
  EXPECT_THAT(export_machine(machine, "dot", "").text, HasSubstr(R"(n0 [label="a\"<b>&\\"];)"));
  EXPECT_THAT(imported(export_machine(machine, "graphml", "").text).machine.topology.graph.hosts,
              ElementsAre(name));
}

}  // namespace
}  // namespace tryst
