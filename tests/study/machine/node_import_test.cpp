#include "sim/files/files.hpp"
#include "sim/text.hpp"
#include "tests/study/machine/imported.hpp"
#include "tests/support/mutated.hpp"
#include "tests/support/process.hpp"

namespace tryst {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

class HwlocImport : public testing::Test {
 protected:
  void SetUp() override {
    if (run_program({"sh", "-c", "command -v lstopo-no-graphics"}).status != 0)
      GTEST_SKIP() << "this needs hwloc's programs";
  }

  static std::string xml_of(const std::string& synthetic) {
    const Outcome made = run_program({"lstopo-no-graphics", "--input", synthetic, "--of", "xml"});
    EXPECT_EQ(made.status, 0) << made;
    return made.out;
  }

  /// Two sockets of two NUMA domains of two cores.
  static std::string small_node() { return xml_of("pack:2 numa:2 l3:1 core:2 pu:1"); }

  /// `xml` with a PCI function beside this NUMA node. `about` is its class, and its slot's GB/s.
  static std::string with_card(std::string xml, int numa, std::string_view address,
                               std::pair<const char*, int> about, std::string_view devices) {
    const std::size_t at = xml.find(fmt::format(R"(<object type="NUMANode" os_index="{}")", numa));
    return xml.insert(at, fmt::format(R"(<object type="PCIDev" pci_busid="0000:{}" )"
                                      R"(pci_type="{} [15b3:101b] [15b3:0006] 00" )"
                                      R"(pci_link_speed="{}">{}</object>)",
                                      address, about.first, about.second, devices));
  }

  static std::string interface(std::string_view name) {
    return fmt::format(R"(<object type="OSDev" name="{}" osdev_type="2"/>)", name);
  }

  static std::string verbs(std::string_view name, int state, std::string_view lid) {
    return fmt::format(R"(<object type="OSDev" name="{}" osdev_type="3">)"
                       R"(<info name="Port1State" value="{}"/><info name="Port1LID" value="{}"/>)"
                       "</object>",
                       name, state, lid);
  }

  static std::vector<std::int64_t> shape_in(const Machine& machine) {
    const NodeConfig& node = machine.node;
    return {node.cores, node.threads_per_core, node.sockets, node.numa_per_socket,
            node.cores_per_cache};
  }
};

TEST_F(HwlocImport, ReadsAnEpycNode) {
  const Machine machine =
      imported(xml_of("pack:2 numa:4 l3:4(size=16777216) l2:4 core:1 pu:2")).machine;
  EXPECT_THAT(shape_in(machine), ElementsAre(128, 2, 2, 4, 4));
  EXPECT_EQ(machine.protocols.node.shared_cache_size, 16_MiB);
  EXPECT_EQ(machine.provenance_of("node.sockets").origin, Origin::published);
}

TEST_F(HwlocImport, ReadsAnyEvenNode) {
  Random random(1);
  for (int trial = 0; trial < 6; ++trial) {
    const auto some = [&] { return 1 + random.below(3); };
    const std::array<int, 5> n{some(), some(), some(), some(), some()};
    const std::string synthetic =
        fmt::format("pack:{} numa:{} l3:{} core:{} pu:{}", n[0], n[1], n[2], n[3], n[4]);
    EXPECT_THAT(shape_in(imported(xml_of(synthetic)).machine),
                ElementsAre(n[0] * n[1] * n[2] * n[3], n[4], n[0], n[1], n[3]))
        << synthetic;
  }
}

TEST_F(HwlocImport, ReadsThisComputerAsLscpuCountsIt) {
  const Machine machine =
      imported(
          run_program({"lstopo-no-graphics", "--disallowed", "--allow", "all", "--of", "xml"}).out)
          .machine;
  const auto count = [](const std::string& columns) {
    const std::string line = "lscpu -p=" + columns + " | grep -v '^#' | sort -u | wc -l";
    return to_integer(trim(run_program({"sh", "-c", line}).out));
  };
  EXPECT_EQ(machine.node.cores, count("socket,core"));
  EXPECT_EQ(machine.node.sockets, count("socket"));
}

TEST_F(HwlocImport, CutsPartsThatDoNotNest) {
  const ImportedMachine split = imported(xml_of("pack:2 l3:1(size=33554432) numa:2 core:6 pu:1"));
  EXPECT_THAT(shape_in(split.machine), ElementsAre(24, 1, 2, 2, 6));
  EXPECT_EQ(split.machine.protocols.node.shared_cache_size, 16_MiB);
  EXPECT_THAT(split.warnings, Contains(HasSubstr("cache spans several NUMA domains")));

  const ImportedMachine joined = imported(xml_of("numa:1 pack:2 core:2 pu:1"));
  EXPECT_THAT(shape_in(joined.machine), ElementsAre(4, 1, 2, 1, 2));
  EXPECT_THAT(joined.warnings, testing::IsSupersetOf({HasSubstr("spans several sockets"),
                                                      HasSubstr("gives no cache")}));
}

TEST_F(HwlocImport, NamesWhatItLeavesOut) {
  const ImportedMachine with_hbm = imported(xml_of("pack:2 [numa] [numa] l3:1 core:2 pu:1"));
  EXPECT_EQ(with_hbm.machine.node.numa_per_socket, 1);
  EXPECT_THAT(with_hbm.warnings, Contains(HasSubstr("2 NUMA nodes with no cores")));

  EXPECT_THAT(imported(xml_of("pack:2 core:2 pu:1(indexes=0,2,1,3)")).warnings,
              Contains(HasSubstr("Core 1 is the operating system's CPU 2")));

  const Outcome part = run_program(
      {"lstopo-no-graphics", "--input", "pack:2 core:4 pu:1", "--restrict", "0x7f", "--of", "xml"});
  EXPECT_THAT(imported(part.out).warnings, Contains(HasSubstr("sockets have from 3 to 4 cores")));
}

TEST_F(HwlocImport, TakesOnlyTheFabricsActiveNics) {
  std::string xml = small_node();
  xml = with_card(xml, 0, "01:00.0", {"0200", 1}, interface("eno1"));
  xml = with_card(xml, 0, "02:00.0", {"0200", 8}, interface("eth2") + verbs("mlx5_3", 4, "0x0"));
  xml = with_card(xml, 1, "21:00.0", {"0207", 32}, interface("ib0") + verbs("mlx5_0", 4, "0x1a"));
  xml = with_card(xml, 1, "21:00.1", {"0207", 32}, verbs("mlx5_1", 1, "0xffff"));
  xml = with_card(xml, 2, "81:00.0", {"0302", 32}, "");
  xml = with_card(xml, 3, "c1:00.0", {"0207", 16}, verbs("mlx5_2", 4, "0x1b"));
  const ImportedMachine node = imported(xml);
  EXPECT_THAT(node.node.value().nics, ElementsAre("mlx5_0", "mlx5_2"));
  EXPECT_EQ(node.machine.topology.nics_per_node, 2);
  EXPECT_THAT(node.machine.protocols.nic.numa, ElementsAre(1, 3));
  EXPECT_EQ(node.machine.network.injection_bandwidth, Rate(16e9));
  EXPECT_EQ(node.machine.provenance_of("network.injection_bandwidth").origin, Origin::assumed);
  EXPECT_THAT(node.warnings,
              testing::IsSupersetOf({HasSubstr("no RDMA: eno1"), HasSubstr("active port: mlx5_1"),
                                     HasSubstr("fabric: mlx5_3"), HasSubstr("as slow as mlx5_2"),
                                     HasSubstr("PCIe slot")}));
}

TEST_F(HwlocImport, PlacesGpusBesideTheirNicsAndReadsTheirLinks) {
  std::string xml = small_node();
  xml = with_card(xml, 0, "01:00.0", {"0207", 16}, verbs("mlx5_0", 4, "0x1"));
  xml = with_card(xml, 3, "c1:00.0", {"0207", 16}, verbs("mlx5_1", 4, "0x2"));
  for (const int gpu : {0, 1, 2}) {
    xml = with_card(
        xml, gpu + 1, fmt::format("{}2:00.0", 2 * gpu + 2), {"0302", 32},
        fmt::format(R"(<object type="OSDev" gp_index="90{0}" name="nvml{0}" osdev_type="1"/>)",
                    gpu));
  }
  EXPECT_EQ(imported(xml).machine.protocols.gpu.node.wiring, GpuWiring::through_host);

  xml.insert(
      xml.rfind("</object>") + 9,
      R"(<distances2 type="OSDev" nbobjs="3" kind="9" name="NVLinkBandwidth" indexing="gp">)"
      R"(<indexes length="12">900 901 902 </indexes>)"
      R"(<u64values length="34">0 50000 25000 50000 0 0 25000 0 0 </u64values></distances2>)");
  const GpuConfig gpu = imported(xml).machine.protocols.gpu;
  EXPECT_EQ(gpu.node.count, 3);
  EXPECT_THAT(gpu.node.numa, ElementsAre(1, 2, 3));
  EXPECT_THAT(gpu.node.nic, ElementsAre(0, 1, 1));
  EXPECT_EQ(gpu.host_bandwidth, Rate(32e9));
  EXPECT_EQ(gpu.node.link_bandwidth, Rate(25e9));
  EXPECT_THAT(gpu.node.link_counts,
              ElementsAre(ElementsAre(0, 2, 1), ElementsAre(2, 0, 0), ElementsAre(1, 0, 0)));
}

TEST_F(HwlocImport, KnowsTheRateOfACassini) {
  const std::string card =
      R"(<info name="PCIDevice" value="Cassini 1 [Slingshot 200Gb]"/>)" + interface("hsn0");
  const Machine machine =
      imported(with_card(small_node(), 2, "c1:00.0", {"0200", 32}, card)).machine;
  EXPECT_EQ(machine.network.injection_bandwidth, Rate(25e9));
  EXPECT_EQ(machine.provenance_of("network.injection_bandwidth").origin, Origin::published);
  EXPECT_THAT(machine.protocols.nic.numa, ElementsAre(2));
}

TEST_F(HwlocImport, KeepsTheFabricAndALowerRateOfTheBase) {
  const ScratchFolder folder;
  const auto file = folder.write(
      "node.xml", with_card(small_node(), 0, "21:00.0", {"0207", 64}, verbs("mlx5_0", 4, "0x1")));
  const Machine base = load_machine("mahti");
  const Machine machine = import_machine(file, {}, base, {{"node.cores", "6"}}).machine;
  EXPECT_EQ(topology_of(machine)->node_count(), topology_of(base)->node_count());
  EXPECT_EQ(machine.network.injection_bandwidth, base.network.injection_bandwidth);
  EXPECT_THAT(shape_in(machine), ElementsAre(6, 1, 2, 2, 2));
}

TEST_F(HwlocImport, IsToldFromOtherXmlHoweverItWasSaved) {
  std::string saved = "\xEF\xBB\xBF";
  const std::string xml = small_node();
  for (const std::string_view line : split_lines(xml)) saved += std::string(line) + "\r\n";
  EXPECT_EQ(imported(saved).machine.node.cores, 8);

  const std::string graph = R"(<graphml><graph edgedefault="undirected"><node id="topology"/>
                               </graph></graphml>)";
  EXPECT_FALSE(imported(graph).node);
  EXPECT_THAT(error_of([&] { imported(graph, {.format = "hwloc"}); }), HasSubstr("<topology>"));
  EXPECT_FALSE(imported(R"(<platform version="4.1"><cluster id="c" prefix="n" suffix=""
      radical="0-3" speed="1Gf" bw="1GBps" lat="1us" topology="FLAT"/></platform>)")
                   .node);
}

TEST_F(HwlocImport, ADamagedFileIsReadOrRefused) {
  const std::string xml =
      with_card(small_node(), 1, "21:00.0", {"0207", 32}, verbs("mlx5_0", 4, "0x1a"));
  EXPECT_THAT(error_of([&] { imported(xml.substr(0, xml.find("<object type=\"Core\""))); }),
              testing::ContainsRegex("fabric:[0-9]+: "));
  EXPECT_THAT(error_of([] { imported("<topology version=\"9.0\"/>"); }), HasSubstr("v2xml"));
  ASSERT_EQ(imported(xml).node.value().nics.size(), 1);
  Random random(1);
  for (int trial = 0; trial < 150; ++trial) {
    const std::string text = mutated(xml, random);
    EXPECT_THAT(error_of([&] { imported(text); }),
                testing::AnyOf(HasSubstr("fabric"), HasSubstr("no error")))
        << text;
  }
}

}  // namespace
}  // namespace tryst
