#include <map>

#include <fmt/format.h>

#include "study/scenario.hpp"
#include "tests/gpu/gpu_machine.hpp"
#include "workload/pattern.hpp"

namespace tryst {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class GpuCommands : public OnGpuMachine {
 protected:
  std::string protocols_with(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), "run");
    return json_of(arguments)["protocols"].dump();
  }
};

TEST_F(GpuCommands, EveryPatternTakesABufferAndALibrary) {
  for (const BuiltinPattern& pattern : builtin_patterns()) {
    const std::string name(pattern.name);
    if (tryst({"run", name, "-n", "8"}).status != 0) continue;
    for (const char* parameter : {"buffer=gpu", "library=nccl"}) {
      const Outcome outcome = tryst({"run", name, "-n", "8", "-p", parameter});
      EXPECT_EQ(outcome.status, 0) << name << " " << parameter << " " << outcome;
    }
  }
  EXPECT_THAT(tryst({"run", "halo", "-p", "library=nccl", "-p", "buffer=host"}).err,
              HasSubstr("NCCL takes no buffer on the host"));
}

TEST_F(GpuCommands, ARegionHasNoneOfTheMessagesBeforeIt) {
  for (const std::string option : {"buffer = 'gpu'", "library = 'nccl'"}) {
    folder.write("idle.lua", "allreduce('1MiB', {" + option +
                                 "}) region('idle', function() compute(1e-6) end)");
    const nlohmann::json report =
        json_of({"run", "idle.lua", "-n", "4", "--ppn", "2", "--region", "idle"});
    EXPECT_EQ(report["messages"], 0) << option;
  }
}

TEST_F(GpuCommands, VariablesChooseTheWayOfAMessage) {
  const auto way = [&](const std::string& ppn, const std::string& variable) {
    return protocols_with({"pingpong", "-n", "2", "--ppn", ppn, "-p", "size=1MiB", "-p",
                           "buffer=gpu", "--env", variable});
  };
  EXPECT_THAT(way("1", "MPICH_GPU_SUPPORT_ENABLED=1"), HasSubstr("gpu_rdma"));
  EXPECT_THAT(way("1", "MPICH_GPU_SUPPORT_ENABLED=0"), Not(HasSubstr("gpu")));
  EXPECT_THAT(way("1", "UCX_IB_GPU_DIRECT_RDMA=no"), HasSubstr("gpu_staged"));
  EXPECT_THAT(way("2", "UCX_TLS=rc,sm,cuda"), HasSubstr("gpu_peer_copy"));
  EXPECT_THAT(way("2", "UCX_TLS=^cuda_ipc"), HasSubstr("gpu_staged"));
  EXPECT_THAT(way("2", "MPICH_GPU_IPC_THRESHOLD=2000000"), HasSubstr("eager"));
}

TEST_F(GpuCommands, NcclsRuleGoesFromTreesWithFlagsToPlainRings) {
  const auto method = [&](const std::string& size, std::vector<std::string> more = {}) {
    more.insert(more.begin(),
                {"run", "allreduce", "-n", "16", "-p", "size=" + size, "-p", "library=nccl"});
    const auto choice = json_of(more)["algorithms"][0];
    return fmt::format("{} {}", choice["algorithm"].get<std::string>(), choice["k"].get<int>());
  };
  EXPECT_EQ(method("8"), "tree_ll 1");
  EXPECT_EQ(method("256MiB"), "ring_simple 2");
  EXPECT_EQ(method("8", {"--env", "NCCL_ALGO=Ring", "--env", "NCCL_PROTO=^LL"}), "ring_ll128 1");
  EXPECT_EQ(method("64MiB", {"--env", "NCCL_ALGO=tree", "--env", "NCCL_PROTO=Simple", "--env",
                             "NCCL_MIN_NCHANNELS=8"}),
            "tree_simple 8");
  EXPECT_EQ(method("8", {"--env", "NCCL_ALGO=tree;allreduce:ring"}), "ring_ll 1");
  EXPECT_THAT(tryst({"run", "allreduce", "--env", "NCCL_ALGO=rnig"}).err, HasSubstr("ring"));
}

TEST_F(GpuCommands, TrainingHidesItsBucketsBehindTheBackwardPass) {
  const auto step = [&](const std::string& backward) {
    return json_of({"run", "training", "-n", "8", "-p", "library=nccl", "-p", "iterations=1", "-p",
                    "forward=0", "-p", "fusion=4MiB", "-p", "backward=" + backward})["time_s"]
        .get<double>();
  };
  const double gradients = step("0");
  EXPECT_LT(step("100ms"), 0.1 + gradients / 2);
}

TEST_F(GpuCommands, TuneAndAdviseFindTheChannelsThatASlowLaneNeeds) {
  const std::vector<std::string> job{"allreduce",
                                     "-n",
                                     "8",
                                     "-p",
                                     "library=nccl",
                                     "--set",
                                     "nccl.simple_bandwidth=1GB/s",
                                     "--set",
                                     "nccl.ll128_bandwidth=1GB/s",
                                     "--set",
                                     "nccl.ll_bandwidth=1GB/s"};
  const auto with = [&](const std::string& command, std::vector<std::string> more) {
    more.insert(more.begin(), job.begin(), job.end());
    more.insert(more.begin(), command);
    return json_of(more);
  };
  const auto tuned = with("tune", {"--sizes", "16MiB"});
  EXPECT_THAT(tuned["environment"].dump(), HasSubstr("NCCL_MIN_NCHANNELS"));
  // Two lanes carry 2 GB/s, and the NIC 10.
  EXPECT_NEAR(tuned["cases"][0]["winner"]["speedup"].get<double>(), 5, 1);
  EXPECT_THAT(with("advise", {"-p", "size=16MiB"}).dump(), HasSubstr("NCCL_MIN_NCHANNELS"));
}

TEST_F(GpuCommands, ChecksOfTheHostDoNotVouchForGpus) {
  const auto trust = [&](const std::string& machine, const std::string& parameter) {
    const std::string out =
        tryst({"run", "allreduce", "-m", machine, "-n", "32", "--ppn", "4", "-p", parameter}).out;
    return out.substr(out.find("Trust"));
  };
  EXPECT_THAT(trust("lumi-g", "library=nccl"), HasSubstr("nchecked"));
  EXPECT_THAT(trust("abci", "library=nccl"), Not(HasSubstr("nchecked")));
}

TEST_F(GpuCommands, AFrontierNodeSumsAQuarterGibibyteInMilliseconds) {
  for (const char* parameter : {"buffer=gpu", "library=nccl"}) {
    const double seconds = json_of({"run", "allreduce", "-m", "frontier", "-n", "8", "--ppn", "8",
                                    "-p", "size=256MiB", "-p", parameter})["time_s"];
    EXPECT_GT(seconds, 1e-3) << parameter;
    EXPECT_LT(seconds, 15e-3) << parameter;
  }
}

TEST_F(GpuCommands, ARunThatLeavesTheGpusIdleSaysSo) {
  const auto warnings = [&](std::vector<std::string> more) {
    more.insert(more.begin(), {"run", "allreduce", "-n", "8"});
    return json_of(more)["warnings"].dump();
  };
  EXPECT_THAT(warnings({}), AllOf(HasSubstr("4 GPUs a node"), HasSubstr("-p buffer=gpu")));
  for (const char* parameter : {"buffer=host", "buffer=gpu", "library=nccl"})
    EXPECT_EQ(warnings({"-p", parameter}), "[]") << parameter;
  EXPECT_EQ(warnings({"-m", "loggp"}), "[]");
}

TEST_F(GpuCommands, TheCriticalPathOfNcclHasTheReasonsOfItsRanks) {
  const auto path_of = [&](const std::string& script) {
    folder.write("p.lua", script);
    const nlohmann::json report =
        json_of({"run", "p.lua", "-n", "8", "--ppn", "2", "-p", "library=nccl", "--set",
                 "gpu.launch_cost=2us", "--set", "nccl.kernel_overhead=10us", "--set",
                 "nccl.ll_latency=1us", "--set", "nccl.simple_latency=1us"});
    std::map<std::string, double> microseconds;
    for (const auto& part : report["critical_path"]["parts"])
      microseconds[part["reason"]] += part["time_s"].get<double>() * 1e6;
    return std::pair(microseconds, report);
  };
  for (const std::string method : {"tree_ll", "ring_simple"}) {
    auto [path, report] = path_of("allreduce(8, { algorithm = '" + method + "' })");
    EXPECT_NEAR(path["overhead"], 2, 1e-6) << method;
    EXPECT_NEAR(report["reasons"]["overhead_s"].get<double>(), 2e-6, 1e-12) << method;
    EXPECT_NEAR(path["transfer"], report["time_s"].get<double>() * 1e6 - 2, 0.1) << method;
  }
  // The sender fills its buffers in 1 ms at most, and then stands still for the rest of the 50.
  auto [path, report] = path_of(R"(
    if rank == 0 then send(2, '100MB') elseif rank == 2 then compute('50ms') recv(0, '100MB') end)");
  EXPECT_NEAR(path["late_receiver"] + path["compute"], 49'500, 600);
  EXPECT_NEAR(report["reasons"]["late_receiver_s"].get<double>(), 0.05 / 8, 1e-5);
}

TEST_F(GpuCommands, NcclTakesALinkAtItsOwnRate) {
  // A ring of four sends 1.5 times the vector over each of its GPUs' three links.
  const double seconds =
      json_of({"run", "allreduce", "-n", "4", "--ppn", "4", "-p", "library=nccl", "-p", "size=96MB",
               "--set", "nccl.link_bandwidth=20GB/s"})["time_s"];
  EXPECT_NEAR(seconds, 1.5 * 96e6 / (3 * 20e9), 1e-4);
}

}  // namespace
}  // namespace tryst
