// Hand-worked times. In microseconds, 100,000 bytes take 100 on the wire and a packet 1 more, 20 on
// a GPU's link to the host, and 10 on that to another GPU.
#include <fmt/format.h>

#include "tests/protocols/rig.hpp"

namespace tryst {
namespace {

using testing::_;
using testing::AllOf;
using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

Rig with_gpus(Rank ranks = 2, int ranks_per_node = 1) {
  Rig rig;
  rig.ranks = ranks;
  rig.ranks_per_node = ranks_per_node;
  rig.gpu.node = {.count = 4, .link_bandwidth = Rate(10e9), .nic_rate = Rate(1e9)};
  rig.gpu.host_bandwidth = Rate(5e9);
  return rig;
}

/// To start a copy takes 2, and its end shows 3 later.
Rig with_copy_engines(Rank ranks = 2, int ranks_per_node = 1) {
  Rig rig = with_gpus(ranks, ranks_per_node);
  rig.gpu.launch_cost = 2_us;
  rig.gpu_mpi.completion_latency = 3_us;
  return rig;
}

std::string on_gpu(const std::vector<std::string>& pieces) {
  return "local G, N = { buffer = 'gpu' }, { library = 'nccl' } " + by_rank(pieces);
}

std::string one_gpu_message(int bytes = 100000) {
  return on_gpu({fmt::format("send(1, {}, 0, G)", bytes), fmt::format("recv(0, {}, 0, G)", bytes)});
}

TEST(GpuMpi, TheCpusCopyAnEagerMessage) {
  Rig rig = with_copy_engines();
  rig.gpu_mpi.access_cost = 1_us;
  rig.gpu_mpi.eager_bandwidth = Rate(0.5e9);
  rig.gpu_mpi.write_bandwidth = Rate(1e9);
  EXPECT_THAT(rig.finishes(one_gpu_message(1000)), ElementsAre(3, 7));  // read 3, wire 5, write 7
}

TEST(GpuMpi, TheNicReadsALongOne) {
  Rig rig = with_copy_engines();
  rig.gpu_mpi.rdma_latency = 5_us;
  EXPECT_THAT(rig.finishes(one_gpu_message()), ElementsAre(109, 108));  // read 2, data 108
  rig.gpu_mpi.rdma_bandwidth = Rate(0.5e9);
  EXPECT_THAT(rig.finishes(one_gpu_message()), ElementsAre(209, 208));
}

TEST(GpuMpi, WithoutRdmaItGoesThroughTheHostsInAPipeline) {
  Rig rig = with_copy_engines();
  rig.gpu_mpi.has_rdma = false;
  // CTS 2, on the host 27, on the other 128, on its GPU 153
  EXPECT_THAT(rig.finishes(one_gpu_message()), ElementsAre(154, 153));
  rig.gpu_mpi.fragment_size = 50000_B;
  rig.mpi.pipeline_depth = 2;
  // The wire is busy from 17 to 117.
  EXPECT_THAT(rig.finishes(one_gpu_message()), ElementsAre(134, 133));
}

TEST(GpuMpi, OnlyRdmaMovesWhileTheSenderComputes) {
  const std::string script = on_gpu(
      {"local r = isend(1, 100000, 0, G) compute('500us') wait(r)", "recv(0, 100000, 0, G)"});
  Rig rig = with_copy_engines();
  EXPECT_THAT(rig.finishes(script), ElementsAre(500, 103));
  rig.gpu_mpi.has_rdma = false;
  EXPECT_THAT(rig.finishes(script), ElementsAre(652, 651));
}

TEST(GpuMpi, WithoutSupportTheProgramCopiesWholeBuffers) {
  Rig rig = with_copy_engines();
  rig.gpu_mpi = {.is_aware = false, .staging_cost = 4_us, .staging_bandwidth = Rate(2e9)};
  EXPECT_THAT(rig.finishes(one_gpu_message()), ElementsAre(_, 54 + 103 + 54));
}

TEST(GpuMpi, WithinANodeACopyEngineFetchesIt) {
  Rig rig = with_copy_engines(2, 2);
  EXPECT_THAT(rig.finishes(one_gpu_message()), ElementsAre(15, 15));
  rig.gpu.node.link_counts = {{0, 2, 0, 0}, {2, 0, 0, 0}, {0, 0, 0, 1}, {0, 0, 1, 0}};
  EXPECT_THAT(rig.finishes(one_gpu_message()), ElementsAre(10, 10));
  rig.gpu_mpi.copy_engine_bandwidth = Rate(2.5e9);
  EXPECT_THAT(rig.finishes(one_gpu_message()), ElementsAre(45, 45));
}

TEST(GpuMpi, TransfersShareAPortOrALinkOnTheirWay) {
  const std::string script = on_gpu({"waitall({ isend(1, 100000, 0, G), isend(2, 100000, 0, G) })",
                                     "recv(0, 100000, 0, G)", "recv(0, 100000, 0, G)"});
  Rig rig = with_copy_engines(3, 3);
  EXPECT_THAT(rig.finishes(script), ElementsAre(15, 15, 15));
  rig.gpu.node.link_counts = {{0, 1, 0, 0}, {1, 0, 1, 0}, {0, 1, 0, 1}, {0, 0, 1, 0}};
  EXPECT_THAT(rig.finishes(script), ElementsAre(25, 15, 25));
  rig.gpu.node.wiring = GpuWiring::switched;
  EXPECT_THAT(rig.finishes(script), ElementsAre(25, 15, 25));
  rig.gpu.node.wiring = GpuWiring::through_host;
  EXPECT_THAT(rig.finishes(script), ElementsAre(45, 25, 45));
}

TEST(GpuMpi, ASmallReductionRunsOnTheHostBetweenThreeCopies) {
  Rig rig = with_copy_engines(4);
  rig.gpu_mpi.kernel_threshold = 100001_B;
  rig.gpu_mpi.staging_cost = 4_us;
  rig.gpu_mpi.staging_bandwidth = Rate(2e9);
  const Time on_host = rig.run("allreduce(100000)").time;
  EXPECT_EQ(rig.run("allreduce(100000, { buffer = 'gpu' })").time, on_host + 3 * 54_us);
}

TEST(GpuMpi, ALargeOneRunsAKernelForEachSum) {
  const std::string script =
      "allreduce(100000, { buffer = 'gpu', algorithm = 'recursive_doubling' })";
  Rig rig = with_gpus(8);
  const Time with_free_kernels = rig.run(script).time;
  rig.gpu_mpi.completion_latency = 3_us;
  rig.gpu.memory_bandwidth = Rate(100e9);
  // One copy of the input, of 2 and 3, and three sums of 3 and 3.
  EXPECT_EQ(rig.run(script).time, with_free_kernels + 5_us + 3 * 6_us);
}

TEST(GpuMpi, NeedsAGpu) {
  EXPECT_THAT(Rig().error(one_gpu_message()),
              AllOf(HasSubstr("test.lua:1"), HasSubstr("gpu.per_node")));
}

double nccl_microseconds(const Rig& rig, const std::string& call, int bytes,
                         const std::string& method) {
  const std::string script =
      fmt::format("{}({}, {{ library = 'nccl', algorithm = '{}' }})", call, bytes, method);
  return rig.run(script).time.seconds() * 1e6;
}

TEST(Nccl, ASmallAllreduceTakesItsHops) {
  Rig rig = with_gpus(8);
  EXPECT_NEAR(nccl_microseconds(rig, "allreduce", 4, "ring_ll"), 2 * 7, 0.2);
  EXPECT_NEAR(nccl_microseconds(rig, "allreduce", 4, "tree_ll"), 2 * 3, 0.2);
  rig.gpu.launch_cost = 2_us;
  rig.nccl.kernel_overhead = 5_us;
  rig.nccl.proxy_latency = 1_us;
  rig.nccl.passes[0].latency = 10_us;
  // Each of the 15 ranks on the way makes a pass.
  EXPECT_NEAR(nccl_microseconds(rig, "allreduce", 4, "ring_ll"), 7 + 14 * 2 + 15 * 10, 0.2);
}

TEST(Nccl, ALargeCallTakesItsBytesOnTheWire) {
  constexpr int size = 16'000'000;
  const Rig rig = with_gpus(8, 2);
  const auto near = [](double bytes) { return DoubleNear(bytes / 1000, bytes / 1000 * 0.04); };
  constexpr double ring = 2.0 * 7 / 8 * size;
  EXPECT_THAT(nccl_microseconds(rig, "allreduce", size, "ring_simple"), near(ring));
  EXPECT_THAT(nccl_microseconds(rig, "allreduce", size, "ring_ll128"), near(ring * 128 / 120));
  EXPECT_THAT(nccl_microseconds(rig, "allreduce", size, "ring_ll"), near(ring * 2));
  EXPECT_THAT(nccl_microseconds(rig, "allgather", size / 8, "ring_simple"), near(ring / 2));
  EXPECT_THAT(nccl_microseconds(rig, "reduce_scatter", size / 8, "ring_simple"), near(ring / 2));
  EXPECT_THAT(nccl_microseconds(rig, "bcast", 16 * size, "ring_simple"), near(16.0 * size));
  // Each of a node's two ranks sends to six elsewhere.
  EXPECT_THAT(nccl_microseconds(rig, "alltoall", size / 8, "library"), near(12.0 * size / 8));
}

TEST(Nccl, ItsRingsFillEveryLinkOfANode) {
  // Each GPU has three links of 48 GB/s.
  Rig rig = with_gpus(4, 4);
  rig.gpu.node.link_bandwidth = Rate(48e9);
  EXPECT_NEAR(nccl_microseconds(rig, "allreduce", 96'000'000, "ring_simple"), 1.5 * 96'000 / 144,
              30);
}

TEST(Nccl, NeedsNoCpu) {
  const Rig rig = with_gpus(4);
  const double alone = nccl_microseconds(rig, "allreduce", 1'000'000, "library");
  ASSERT_GT(alone, 1500);
  const std::string call = "local r = iallreduce(1000000, { library = 'nccl' }) ";
  EXPECT_THAT(rig.finishes(call + "compute('5ms') wait(r)"), Each(5000));
  EXPECT_NEAR(rig.run(call + "compute('1ms') wait(r)").time.seconds() * 1e6, alone, 1e-6);
}

TEST(Nccl, AStreamTakesItsKernelsInTurn) {
  Rig rig = with_gpus(2, 2);
  rig.nccl.kernel_overhead = 100_us;
  const std::string script =
      "local N = { library = 'nccl' } waitall({ iallreduce(4, N), ibcast(4, N), iallreduce(4, N) "
      "})";
  EXPECT_THAT(rig.finishes(script), Each(DoubleNear(300, 0.1)));
}

TEST(Nccl, AGroupsSendsAndReceivesRunTogether) {
  const std::string exchange =
      "waitall({ isend(1 - rank, '20MB', 0, N), irecv(1 - rank, '20MB', 0, N) })";
  EXPECT_THAT(with_gpus().finishes(on_gpu({exchange, exchange})), Each(DoubleNear(20001, 1)));
  const std::string in_turn = "send(1 - rank, '20MB', 0, N) recv(1 - rank, '20MB', 0, N)";
  EXPECT_THAT(with_gpus().deadlock(on_gpu({in_turn, in_turn})), HasSubstr("GPU"));
}

TEST(Nccl, SaysWhatItCannotDo) {
  const Rig rig = with_gpus();
  EXPECT_THAT(rig.error(on_gpu({"send(1, 8, 0, N)", "recv(0, 16, 0, N)"})),
              HasSubstr("another size"));
  EXPECT_THAT(rig.error(on_gpu({"recv(ANY_SOURCE, 8, 0, N)"})), HasSubstr("NCCL"));
  EXPECT_THAT(rig.error(on_gpu({"scan(8, N)"})), HasSubstr("NCCL"));
  EXPECT_THAT(rig.error("bcast(8, { library = 'nccl', algorithm = 'tree' })"),
              HasSubstr("no algorithm"));
  EXPECT_THAT(with_gpus(5, 5).error("barrier({ library = 'nccl' })"),
              HasSubstr("a GPU for each rank"));
  EXPECT_THAT(rig.deadlock(on_gpu({"allreduce(8, N)"})), HasSubstr("allreduce"));
}

TEST(Gpus, ThreadsAndObserversChangeNoTime) {
  Rig rig = with_copy_engines(16, 4);
  rig.nccl.passes.fill({1_us, Rate(5e9)});
  const std::string script = R"(
    local G, N = { buffer = 'gpu' }, { library = 'nccl' }
    for _, size in ipairs({ 8, 3000, 700000 }) do
      compute(rank % 3 .. 'us')
      local r = { iallreduce(size, N), ialltoall(size, N), iallgather(size, G),
                  isend((rank + 5) % nranks, size, 0, G), irecv((rank - 5) % nranks, size, 0, G) }
      waitall(r)
    end)";
  for (const bool has_rdma : {true, false}) {
    rig.gpu_mpi.has_rdma = rig.nccl.has_rdma = has_rdma;
    rig.options = {};
    const std::vector<double> expected = rig.finishes(script);
    rig.options.parallelism = {3, 1};
    EXPECT_EQ(rig.finishes(script), expected);
    rig.options.explain = true;
    EXPECT_EQ(rig.finishes(script), expected);
  }
}

}  // namespace
}  // namespace tryst
