#include <fmt/format.h>

#include "study/scenario.hpp"
#include "tests/support/support.hpp"

namespace tryst {
namespace {

/// Two sockets of two NUMA domains of two caches of two cores, with no cost but those that a test
/// sets. A byte takes 1 ns through a NIC.
class FullNode : public testing::Test {
 protected:
  double microseconds(const std::string& script, const SettingTexts& settings, Rank ranks = 16,
                      int ranks_per_node = 16) const {
    const std::string machine =
        folder.write("m.toml",
                     "[node]\ncores = 16\nsockets = 2\nnuma_per_socket = 2\ncores_per_cache = 2\n"
                     "[network]\ninjection_bandwidth = '1GB/s'\n[mpi]\neager_limit = '100B'\n");
    const Scenario scenario = prepare({.workload = folder.write("p.lua", script),
                                       .machine = {machine, settings},
                                       .ranks = ranks,
                                       .ranks_per_node = ranks_per_node});
    return simulate(scenario).job.time.seconds() * 1e6;
  }

  /// Each of `pairs` is {from, to}. The senders have just written their buffers.
  static std::string sends(const std::string& pairs, int bytes) {
    return fmt::format(
        "compute('1ps') local all = {{}}\n"
        "for _, pair in ipairs({{{0}}}) do\n"
        "  if rank == pair[1] then all[#all + 1] = isend(pair[2], {1}) end\n"
        "  if rank == pair[2] then all[#all + 1] = irecv(pair[1], {1}) end\n"
        "end waitall(all)",
        pairs, bytes);
  }

  ScratchFolder folder;
};

TEST_F(FullNode, EachLevelAddsItsLatency) {
  const SettingTexts levels{{"shared_memory.latency", "1us"},
                            {"node.cache_link_latency", "2us"},
                            {"node.numa_link_latency", "4us"},
                            {"node.socket_link_latency", "8us"}};
  for (const auto& [peer, time] : {std::pair(1, 1), {2, 3}, {4, 7}, {8, 15}})
    EXPECT_NEAR(microseconds(sends(fmt::format("{{0, {}}}", peer), 8), levels), time, 1e-3);
}

TEST_F(FullNode, BindingDecidesWhichLevelsNeighboursCross) {
  for (const auto& [bind, time] : {std::pair("cores", 0), {"numa", 4}, {"sockets", 12}}) {
    const SettingTexts settings{{"node.numa_link_latency", "4us"},
                                {"node.socket_link_latency", "8us"},
                                {"node.bind", bind}};
    EXPECT_NEAR(microseconds(sends("{0, 1}", 8), settings), time, 1e-3) << bind;
  }
}

TEST_F(FullNode, CopiesShareALinkInEachDirection) {
  const SettingTexts link{{"node.numa_link_bandwidth", "1GB/s"}};
  EXPECT_NEAR(microseconds(sends("{0, 4}", 10'000), link), 10, 1e-3);
  EXPECT_NEAR(microseconds(sends("{0, 4}, {8, 5}, {12, 6}", 10'000), link), 30, 1e-3);
  EXPECT_NEAR(microseconds(sends("{0, 4}, {1, 8}, {2, 12}", 10'000), link), 30, 1e-3);
  EXPECT_NEAR(microseconds(sends("{0, 4}, {5, 1}, {8, 12}", 10'000), link), 10, 1e-3);
  EXPECT_NEAR(microseconds(sends("{0, 1}, {2, 3}", 10'000), link), 0, 1e-3);
}

TEST_F(FullNode, CopiesShareTheirDomainsMemoryUnlessTheyFitTheCache) {
  SettingTexts memory{{"node.memory_bandwidth", "1GB/s"}};
  const std::string in_two_domains = sends("{0, 1}, {2, 3}, {4, 5}", 10'000);
  EXPECT_NEAR(microseconds(in_two_domains, memory), 20, 1e-3);
  // Source and destination, for each of a cache's two cores.
  memory.emplace_back("node.shared_cache_size", "40kB");
  EXPECT_NEAR(microseconds(in_two_domains, memory), 0, 1e-3);
}

TEST_F(FullNode, ReductionsShareTheMemoryToo) {
  const SettingTexts memory{{"node.memory_bandwidth", "1GB/s"}};
  const std::string script = "allreduce(10000, { algorithm = 'recursive_doubling' })";
  // A rank copies its vector, and then fetches and adds one in each round.
  EXPECT_NEAR(microseconds(script, memory, 2, 2), 2 * 3 * 10, 1e-3);
  EXPECT_NEAR(microseconds(script, memory, 4, 4), 4 * 5 * 10, 1e-3);
}

TEST_F(FullNode, ACallsBuffersComeFromMemoryOnce) {
  // The 20 kB of a rank's buffers miss its 10 kB of cache in the first copy. The 5 kB halves that
  // it then exchanges and adds are at hand.
  const SettingTexts memory{{"node.memory_bandwidth", "1GB/s"}, {"node.shared_cache_size", "20kB"}};
  const std::string script = "allreduce(10000, { algorithm = 'reduce_scatter_allgather' })";
  EXPECT_NEAR(microseconds(script, memory, 2, 2), 2 * 10, 1e-3);
}

TEST_F(FullNode, OnlyBytesFromAnotherCacheShareTheCoherenceBandwidth) {
  const SettingTexts cached{{"node.coherence_bandwidth", "1GB/s"},
                            {"node.shared_cache_size", "40kB"}};
  EXPECT_NEAR(microseconds(sends("{0, 2}, {1, 4}, {3, 8}", 10'000), cached), 30, 1e-3);
  EXPECT_NEAR(microseconds(sends("{0, 2}, {4, 6}", 10'000), cached), 10, 1e-3);
  EXPECT_NEAR(microseconds(sends("{0, 1}", 10'000), cached), 0, 1e-3);
  EXPECT_NEAR(microseconds(sends("{0, 2}", 20'000), cached), 0, 1e-3);
}

TEST_F(FullNode, ACoreFetchesMoreSlowlyFromFurtherAway) {
  const SettingTexts settings{{"shared_memory.latency", "1us"},
                              {"node.socket_link_latency", "2us"},
                              {"node.fetch_bandwidth", "1GB/s"}};
  // The RTS, the copy and the FIN.
  EXPECT_NEAR(microseconds(sends("{0, 1}", 10'000), settings), 1 + 10 + 1, 1e-3);
  EXPECT_NEAR(microseconds(sends("{0, 8}", 10'000), settings), 3 + 30 + 3, 1e-3);
}

TEST_F(FullNode, OnlySingleCopiesWaitForTheirPagesToBePinned) {
  const SettingTexts lock{{"shared_memory.pinning_bandwidth", "1GB/s"}};
  EXPECT_NEAR(microseconds(sends("{0, 1}, {4, 5}, {8, 9}", 10'000), lock), 30, 1e-3);
  EXPECT_NEAR(microseconds(sends("{0, 1}, {4, 5}, {8, 9}", 100), lock), 0, 1e-3);
}

TEST_F(FullNode, ACollectiveHasASetupAndALatencyOfItsOwn) {
  const SettingTexts costs{{"mpi.collective_setup", "1us"}, {"mpi.collective_latency", "4us"}};
  const std::string barrier = "barrier({ algorithm = 'recursive_doubling' })";
  EXPECT_NEAR(microseconds(barrier, costs, 8, 2), 1 + 2 * 4, 1e-3);
  EXPECT_NEAR(microseconds(sends("{0, 2}", 0), costs, 8, 2), 0, 1e-3);
}

TEST_F(FullNode, ThePolicySaysWhichRanksShareANic) {
  const std::string neighbours = sends("{0, 16}, {1, 17}", 10'000);
  for (const auto& [policy, time] :
       {std::pair("round_robin", 10), {"block", 20}, {"nearest", 20}}) {
    const SettingTexts settings{{"nic.per_node", "2"}, {"nic.policy", policy}};
    EXPECT_NEAR(microseconds(neighbours, settings, 32), time, 1e-3) << policy;
  }
}

TEST_F(FullNode, ALargeMessageIsStripedOverAllNics) {
  const SettingTexts rails{{"nic.per_node", "4"}, {"nic.stripe_threshold", "20kB"}};
  EXPECT_NEAR(microseconds(sends("{0, 1}", 16'000), rails, 2, 1), 16, 1e-3);
  EXPECT_NEAR(microseconds(sends("{0, 1}", 20'000), rails, 2, 1), 5, 1e-3);
}

TEST_F(FullNode, ANicOnAnotherSocketIsFurtherAway) {
  const SettingTexts settings{{"node.socket_link_latency", "8us"}, {"nic.numa", "0"}};
  EXPECT_NEAR(microseconds(sends("{0, 16}", 0), settings, 32), 0, 1e-3);
  EXPECT_NEAR(microseconds(sends("{8, 24}", 0), settings, 32), 2 * 8 / 4.0, 1e-3);
}

}  // namespace
}  // namespace tryst
