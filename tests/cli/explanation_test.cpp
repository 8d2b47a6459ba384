#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"
#include "tests/support/support.hpp"

namespace tryst {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

nlohmann::json machine_with(const std::string& preset, const std::vector<std::string>& variables) {
  std::vector<std::string> arguments{"machine", "show", preset, "--json"};
  for (const std::string& variable : variables)
    arguments.insert(arguments.end(), {"--env", variable});
  return nlohmann::json::parse(run_tryst(arguments).out);
}

TEST(EnvOption, SetsWhatTheLibraryWould) {
  const auto value = [](const std::string& variable, const char* section, const char* key) {
    return machine_with("torus", {variable})[section][key];
  };
  EXPECT_EQ(value("UCX_RC_MLX5_TM_ENABLE=y", "nic", "matching"), "expected");
  EXPECT_EQ(value("UCX_RC_MLX5_TM_ENABLE=y", "nic", "list_size"), 1024);
  EXPECT_EQ(value("UCX_RNDV_THRESH=8k", "mpi", "eager_limit"), "8191B");
  EXPECT_EQ(value("UCX_RNDV_THRESH=intra:1k,inter:inf", "mpi", "eager_limit"), "unlimited");
  EXPECT_EQ(value("FI_CXI_RX_MATCH_MODE=hybrid", "nic", "match_mode"), "hybrid");
  EXPECT_EQ(value("FI_CXI_RDZV_THRESHOLD=16384", "mpi", "eager_limit"), "18433B");
  EXPECT_EQ(value("I_MPI_ASYNC_PROGRESS=on", "mpi", "progress"), "thread");
  EXPECT_EQ(value("OMPI_MCA_btl_tcp_eager_limit=65536", "mpi", "eager_limit"), "65480B");
  EXPECT_EQ(value("btl_vader_eager_limit=4096", "shared_memory", "eager_limit"), "4040B");
}

TEST(EnvOption, ShowsWhatEachVariableChanged) {
  const Outcome outcome = run_tryst({"run", "pingpong", "-m", "lumi", "--env",
                                     "MPICH_ASYNC_PROGRESS=1", "--env", "UCX_RC_MLX5_TM_ENABLE=y"});
  EXPECT_THAT(outcome.out,
              AllOf(ContainsRegex("MPICH_ASYNC_PROGRESS=1 +mpi.progress: polling -> thread"),
                    ContainsRegex("TM_ENABLE=y +changes nothing: it is for a ConnectX")));
}

TEST(EnvOption, RefusesAnUnknownVariableOrValue) {
  const Outcome name = run_tryst({"run", "pingpong", "--env", "UCX_RNDV_THRES=8k"});
  EXPECT_EQ(name.status, 2);
  EXPECT_THAT(name.err, HasSubstr("did you mean \"UCX_RNDV_THRESH\"?"));
  const Outcome value = run_tryst({"run", "pingpong", "--env", "MPICH_ASYNC_PROGRESS=maybe"});
  EXPECT_EQ(value.status, 2);
  EXPECT_THAT(value.err, HasSubstr("--env MPICH_ASYNC_PROGRESS=maybe: the value must be"));
}

TEST(RunReport, SaysWhyReceivesWereNotOffloadedAndWhereTheTimeWent) {
  const ScratchFolder folder;
  folder.write("late.lua",
               "if rank == 0 then compute('1ms') send(1, 8) send(1, 8) return end\n"
               "waitall({ irecv(0, 8),\n"
               "          irecv(ANY_SOURCE, 8) })\n");
  const Outcome outcome =
      run_tryst({"run", "late.lua", "-n", "2", "--set", "nic.matching=expected"}, folder.path());
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("1 of 2: ANY_SOURCE, late.lua:3"), HasSubstr("late sender"),
                    ContainsRegex("compute +1 ms .* late.lua:1")));
}

}  // namespace
}  // namespace tryst
