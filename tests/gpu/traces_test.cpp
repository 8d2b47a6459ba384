#include "tests/gpu/gpu_machine.hpp"

namespace tryst {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class GpuTraces : public OnGpuMachine {
 protected:
  GpuTraces() {
    folder.write("step.lua", R"(
      local left, right = (rank - 1) % nranks, (rank + 1) % nranks
      for _, size in ipairs({ 64, 3000000 }) do
        local job = compute("400us", { gpu = true })
        waitall({ irecv(left, size), isend(right, size) })
        waitall({ iallreduce(size), job })
        bcast(size)
      end)");
  }

  Outcome convert(const std::string& format, std::vector<std::string> more = {}) const {
    more.insert(more.begin(), {"trace", "convert", "step.lua", "-n", "8", "--ppn", "4", "--to",
                               format, "-o", format + ".out"});
    return tryst(more);
  }

  /// The time, and the messages of each protocol.
  nlohmann::json run(const std::string& workload, std::vector<std::string> more = {}) const {
    more.insert(more.begin(), {"run", workload, "-n", "8", "--ppn", "4"});
    const nlohmann::json report = json_of(more);
    return {report["time_s"], report["protocols"]};
  }
};

TEST_F(GpuTraces, TrystsFormatKeepsBuffersLibrariesAndTheGpusJobs) {
  for (const char* parameter : {"buffer=host", "buffer=gpu", "library=nccl"}) {
    const Outcome outcome = convert("tryst", {"-p", parameter});
    EXPECT_EQ(outcome.status, 0) << outcome;
    EXPECT_EQ(outcome.err, "");
    EXPECT_EQ(run("tryst.out"), run("step.lua", {"-p", parameter})) << parameter;
  }
  EXPECT_THAT(tryst({"trace", "dump", "tryst.out", "--rank", "0"}).out,
              AllOf(HasSubstr("library=nccl"), HasSubstr("device work_ns=400000")));
}

TEST_F(GpuTraces, NcclsMessagesMatchByOrderInEitherLibrary) {
  folder.write("step.lua", R"(
    local o = { library = "nccl" }
    if rank == 0 then waitall({ isend(1, 1000, 1, o), isend(1, 9000, 2, o) }) send(1, 8, 7, o) end
    if rank == 1 then waitall({ irecv(0, 1000, 2, o), irecv(0, 9000, 1, o) }) recv(0, 8, 3, o) end
    allreduce(8, o))");
  convert("tryst");
  for (const char* parameter : {"library=mpi", "allreduce=tree"}) {
    EXPECT_GT(json_of({"run", "tryst.out", "--ppn", "4", "-p", parameter})["bytes"], 10'008);
  }
}

TEST_F(GpuTraces, OtherFormatsRefuseBuffersOnGpus) {
  for (const std::string format : {"goal", "simgrid"}) {
    const Outcome refused = convert(format, {"-p", "buffer=gpu"});
    EXPECT_EQ(refused.status, 2) << refused;
    EXPECT_THAT(refused.err, HasSubstr("-p buffer=host"));
    EXPECT_FALSE(exists(folder.path() / (format + ".out")));

    EXPECT_THAT(convert(format).err, HasSubstr("the CPU does the work of the GPU"));
    EXPECT_GT(run(format + ".out")[0].get<double>(), 800e-6);
  }
}

TEST_F(GpuTraces, AReplayMovesItsBuffersAsAPatternDoes) {
  convert("tryst");
  EXPECT_EQ(run("tryst.out", {"-p", "buffer=gpu"}), run("step.lua", {"-p", "buffer=gpu"}));
  EXPECT_THAT(run("tryst.out", {"-p", "library=nccl", "-p", "allreduce=tree_ll128"}).dump(),
              AllOf(HasSubstr("nccl_ll128"), HasSubstr("gpu_rdma")));
  EXPECT_THAT(tryst({"run", "tryst.out", "--ppn", "4", "-p", "library=nccl"}).err,
              HasSubstr("only collectives"));

  convert("tryst", {"-p", "library=nccl"});
  EXPECT_EQ(run("tryst.out", {"-p", "library=mpi"}), run("step.lua", {"-p", "buffer=gpu"}));
  EXPECT_EQ(run("tryst.out", {"-p", "buffer=host"}), run("step.lua"));
}

}  // namespace
}  // namespace tryst
