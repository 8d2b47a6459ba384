#include <fmt/format.h>

#include "machine/machine_file.hpp"
#include "sim/files/files.hpp"
#include "sim/random.hpp"
#include "study/scenario.hpp"
#include "tests/gpu/gpu_machine.hpp"
#include "tests/support/mutated.hpp"
#include "validate/fitting/calibrate_from.hpp"
#include "validate/fitting/job/gpu_fit.hpp"
#include "validate/fitting/rows/prediction.hpp"

namespace tryst {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view nccl_output =
    R"(# nThread 1 nGpus 1 minBytes 8 maxBytes 4096 step: 2(factor) warmup iters: 5 iters: 20 agg iters: 1 validation: 1 graph: 0
#
# Using devices
#  Rank  0 Group  0 Pid 11 on a device  0 [0x07] NVIDIA A100
#  Rank  1 Group  0 Pid 12 on a device  1 [0x0b] NVIDIA A100
#  Rank  2 Group  0 Pid 11 on b device  0 [0x07] NVIDIA A100
#  Rank  3 Group  0 Pid 12 on b device  1 [0x0b] NVIDIA A100
a:11:11 [0] NCCL INFO Bootstrap : Using ib0
#                                                              out-of-place                       in-place
#       size         count      type   redop    root     time   algbw   busbw #wrong     time   algbw   busbw #wrong
#        (B)    (elements)                               (us)  (GB/s)  (GB/s)            (us)  (GB/s)  (GB/s)
           0             0     float    none      -1     0.15    0.00    0.00      0     0.13    0.00    0.00      0
        4096           256     float    none      -1    21.50    0.19    0.14      0    20.00    0.20    0.15      0
# Out of bounds values : 0 OK
)";

constexpr std::string_view peer_output = R"([P2P (Peer-to-Peer) GPU Bandwidth Latency Test]
Unidirectional P2P=Disabled Bandwidth Matrix (GB/s)
   D\D     0      1      2
     0 700.00  10.00  10.00
     1  10.00 700.00  10.00
     2  10.00  10.00 700.00
Unidirectional P2P=Enabled Bandwidth (P2P Writes) Matrix (GB/s)
   D\D     0      1      2
     0 700.00  48.00  24.00
     1  48.00 700.00  11.00
     2  24.00  11.00 700.00
P2P=Enabled Latency (P2P Writes) Matrix (us)
   CPU     0      1      2
     0   3.00   2.50   2.50
     1   2.50   3.00   2.50
     2   2.50   2.50   3.00
)";

class GpuCalibration : public OnGpuMachine {
 protected:
  Measurements read(std::string_view text) const {
    return read_measurements({folder.write("t.out", text)});
  }
  Machine machine(SettingTexts settings = {}) const {
    return load_machine(MachineRequest{folder.path() / "m.toml", std::move(settings)});
  }
};

TEST_F(GpuCalibration, NcclTestsTellTheirCollectiveAndTheirRanks) {
  const Measurements table = read(nccl_output);
  ASSERT_EQ(table.cases.size(), 1);
  EXPECT_EQ(table.cases[0].name(),
            "queued collective=allgather library=nccl size=1024 -n 4 --ppn 2");
  EXPECT_THAT(table.cases[0].times, ElementsAre(21500_ns));
  const std::string cut(nccl_output.substr(0, nccl_output.find("20.00")));
  EXPECT_THAT(error_of([&] { read(cut); }), AllOf(HasSubstr("t.out:13"), HasSubstr("cut off")));
}

TEST_F(GpuCalibration, OutputMayHaveBeenThroughAWebPageOrATerminal) {
  std::string text = "\x1B[1;32m";
  for (const char letter : nccl_output) text += letter == ' ' ? "\xC2\xA0" : std::string(1, letter);
  EXPECT_THAT(read(text + "\x1B[0m").cases.at(0).times, ElementsAre(21500_ns));
}

TEST_F(GpuCalibration, TheRowsOfOneNodeOrElseTheRatesTellTheLinks) {
  const auto links = [&](int gpus, const std::string& rate, const std::string& size, double time) {
    const Measurements table = read(fmt::format(
        "pattern,algorithm,ranks,ppn,size,time_s,library\nallreduce,,{0},{0},{1},{2},nccl\n", gpus,
        size, time));
    const Assignment found =
        wiring_in(table.cases,
                  machine({{"gpu.per_node", std::to_string(gpus)}, {"gpu.link_bandwidth", rate}}))
            .at(0);
    return found.value + (found.is_assumed ? "?" : "");
  };
  // Through one port of 50 GB/s, 1.5 times 100 MB take 3 ms.
  EXPECT_EQ(links(4, "50GB/s", "100MB", 1.3e-3), "pairwise");
  EXPECT_EQ(links(4, "50GB/s", "100MB", 3.5e-3), "switch");
  // A ring would need 3.9 ms, and a switch that sums 2.2.
  EXPECT_EQ(links(8, "450GB/s", "1GB", 3e-3), "switch");
  EXPECT_EQ(links(4, "100GB/s", "8", 1e-5), "pairwise?");
  EXPECT_EQ(links(8, "64GB/s", "8", 1e-5), "pairwise?");
  EXPECT_EQ(links(8, "300GB/s", "8", 1e-5), "switch?");
  EXPECT_THAT(wiring_in({}, machine({{"gpu.links", "switch"}})), testing::IsEmpty());
}

TEST_F(GpuCalibration, ThePeerTestDescribesTheNode) {
  const GpuConfig gpu =
      calibrate_from(read(peer_output), load_machine(MachineRequest())).machine.protocols.gpu;
  EXPECT_EQ(gpu.node.count, 3);
  EXPECT_EQ(gpu.node.link_bandwidth, Rate(24e9));
  EXPECT_THAT(gpu.node.link_counts,
              ElementsAre(ElementsAre(0, 2, 1), ElementsAre(2, 0, 0), ElementsAre(1, 0, 0)));
  EXPECT_EQ(gpu.memory_bandwidth, Rate(700e9));
  EXPECT_EQ(gpu.host_bandwidth, Rate(10e9));
  EXPECT_EQ(gpu.launch_cost, 2500_ns);
  EXPECT_THAT(error_of([&] { calibrate_from(read(peer_output), machine()); }),
              HasSubstr("has seen 3"));
}

TEST_F(GpuCalibration, DamagedOutputIsReadOrRefused) {
  Random random(19);
  int refused = 0;
  for (int turn = 0; turn < 1000; ++turn) try {
      read(mutated(std::string(turn % 2 == 0 ? nccl_output : peer_output), random));
    } catch (const InputError&) {
      ++refused;
    }
  EXPECT_THAT(refused, AllOf(testing::Gt(50), testing::Lt(950)));
}

TEST_F(GpuCalibration, AMachineWithNoGpusLeavesTheirRowsOut) {
  const Measurements table = read(
      "pattern,algorithm,ranks,ppn,size,time_s,buffer,library\n"
      "pingpong,,2,1,8,2e-6,host,mpi\npingpong,,2,1,8,9e-6,GPU,mpi\n");
  EXPECT_THAT(calibrate_from(table, load_machine(MachineRequest())).warnings,
              Contains(HasSubstr("gpu.per_node")));
}

TEST_F(GpuCalibration, RootsRatesAreNotTakenForWholeCalls) {
  const Measurements table = read(
      "pattern,algorithm,ranks,ppn,size,time_s,library\nallreduce,,4,4,8,9e-6,nccl\n"
      "bcast,,4,4,8,5e-6,nccl\nbcast,,16,4,8,5e-6,nccl\n");
  EXPECT_THAT(calibrate_from(table, machine()).warnings, Contains(HasSubstr("root's rate")));
}

/// Measures a machine whose costs are far from the usual ones, by simulation.
TEST_F(GpuCalibration, AFitOnTwoNodesPredictsEight) {
  const Machine truth = machine({{"gpu.launch_cost", "3us"},
                                 {"gpu.memory_bandwidth", "1500GB/s"},
                                 {"gpu_mpi.access_cost", "1.5us"},
                                 {"gpu_mpi.completion_latency", "12us"},
                                 {"gpu_mpi.rdma_latency", "1us"},
                                 {"gpu_mpi.rdma_bandwidth", "6GB/s"},
                                 {"gpu_mpi.eager_limit", "4KiB"},
                                 {"nccl.kernel_overhead", "15us"},
                                 {"nccl.ll_latency", "1us"},
                                 {"nccl.ll_bandwidth", "2GB/s"},
                                 {"nccl.ll128_latency", "2us"},
                                 {"nccl.ll128_bandwidth", "6GB/s"},
                                 {"nccl.simple_latency", "5us"},
                                 {"nccl.simple_bandwidth", "8GB/s"},
                                 {"nccl.proxy_latency", "7us"}});
  const auto measure = [&](std::initializer_list<int> jobs) {
    std::string text = "pattern,algorithm,ranks,ppn,size,time_s,buffer,library\n";
    for (int size = 16; size <= 4 << 20; size *= 4) {
      if (jobs.size() > 1) text += fmt::format("pingpong,,2,1,{},1,gpu,mpi\n", size);
      for (const int ranks : jobs)
        text += fmt::format(
            "allreduce,,{0},4,{1},1,gpu,nccl\nallreduce,recursive_doubling,{0},4,{1},1,gpu,mpi\n",
            ranks, size);
    }
    Measurements table = read(text);
    const std::vector<CasePrediction> runs = predict(table.cases, truth);
    for (std::size_t i = 0; i < runs.size(); ++i) table.cases[i].times = {runs[i].timing.median};
    return table;
  };
  const Machine fitted = calibrate_from(measure({4, 8}), machine()).machine;
  const Measurements larger = measure({32});
  const std::vector<CasePrediction> runs = predict(larger.cases, fitted);
  std::vector<double> errors;
  errors.reserve(runs.size());
  for (std::size_t i = 0; i < runs.size(); ++i)
    errors.push_back(std::abs(relative_error(runs[i], larger.cases[i])));
  EXPECT_LT(quantile(errors, 0.5), 0.1);
  EXPECT_LT(quantile(errors, 1), 0.35);
}

TEST_F(GpuCalibration, ReadsAbcisFilesAsItsTableHasThem) {
  const std::filesystem::path abci = shared_data("abci-v-mpi-nccl");
  if (!exists(abci)) GTEST_SKIP();
  const auto first_of = [&](const char* file, JobShape shape = {}) {
    return read_measurements({abci / file}, shape).cases.at(0);
  };
  const MeasuredCase nccl = first_of("allreduce/nodes01_ppn4.nccl.txt");
  EXPECT_EQ(nccl.name(), "queued collective=allreduce library=nccl size=4 -n 4 --ppn 4");
  EXPECT_THAT(nccl.times, ElementsAre(8480_ns));
  EXPECT_THAT(first_of("bcast/nodes02_ppn4.nccl.txt").name(), HasSubstr("collective=bcast"));
  EXPECT_EQ(first_of("allreduce/nodes01_ppn4.mpi-gpu.txt", {4, 4}).path(), DataPath::gpu);
  EXPECT_EQ(first_of("pt2pt/pairs1.gpu.latency.txt", {2, 1}).path(), DataPath::gpu);
  EXPECT_EQ(first_of("pt2pt/pairs1.host.latency.txt", {2, 1}).path(), DataPath::host);
  EXPECT_EQ(read_measurements({abci / "gpu-copies/run01.txt"})
                .peer_tests.at(0)
                .direct_gigabytes_per_second[0][1],
            48.48);
}

}  // namespace
}  // namespace tryst
