#include <set>

#include <fmt/format.h>

#include "tests/support/support.hpp"
#include "tests/topology/machines.hpp"
#include "topology/export/export.hpp"
#include "topology/import/import.hpp"
#include "topology/network_config.hpp"

namespace tryst {
namespace {

/// Each cable by the names of its ends, with its rate and its latency.
std::multiset<std::string> wiring_of(const Topology& topology, const NetworkConfig& network) {
  std::multiset<std::string> wiring;
  for (LinkId id = 0; id < topology.link_ids(); ++id) {
    const auto link = topology.link(id);
    if (!link) continue;
    const Time latency = topology.latency(id, network.hop_latency) +
                         (topology.joins_switches(id) ? Time() : network.latency / 2);
    wiring.insert(fmt::format("{} {} {}", topology.link_name(id),
                              to_exact_string(bandwidth_of(*link, network)),
                              to_exact_string(latency)));
  }
  return wiring;
}

void expect_same_after_round_trip(TopologyConfig config) {
  const NetworkConfig network{.latency = 1_us,
                              .hop_latency = 100_ns,
                              .link_bandwidth = Rate(2e9),
                              .global_bandwidth = Rate(1e9)};
  std::vector<std::string>& hosts = config.graph.hosts;
  for (const NodeId nodes = make_topology(config)->node_count(); std::ssize(hosts) < nodes;) {
    hosts.push_back(fmt::format("<host & \"{}\">", hosts.size()));
  }
  const auto topology = make_topology(config);
  for (const ExportedFabric& file :
       {export_dot(*topology, network), export_graphml(*topology, network),
        export_simgrid(*topology, network)}) {
    const ImportedFabric copy = import_fabric(file.text, "file");
    const NetworkConfig read{.latency = copy.latency.value(),
                             .hop_latency = copy.hop_latency.value_or(Time()),
                             .link_bandwidth = copy.link_bandwidth.value_or(Rate(1)),
                             .injection_bandwidth = copy.injection_bandwidth.value()};
    EXPECT_EQ(wiring_of(*make_topology(copy.topology), read), wiring_of(*topology, network))
        << file.text.substr(0, 80);
    EXPECT_EQ(copy.topology.graph.hosts, hosts);
  }
}

TEST(RoundTrip, EveryFormatKeepsEveryCableOfEveryKindOfTopology) {
  for (const TopologyConfig& topology : assorted_machines()) expect_same_after_round_trip(topology);
}

TEST(RoundTrip, ALinkKeepsItsOwnRateAndLatency) {
  TopologyConfig topology = dumbbell(Rate(3e8));
  topology.graph.cables[0].latency = 30_ns;
  topology.graph.cables[4].latency = 50_us;
  expect_same_after_round_trip(topology);
}

TEST(RoundTrip, ALargePlatformKeepsTheLinksThatItMerges) {
  TopologyConfig tree = fat_tree_of({130, 2}, {1});
  tree.links_per_parent = {3};
  expect_same_after_round_trip(tree);
}

}  // namespace
}  // namespace tryst
