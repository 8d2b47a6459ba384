#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"
#include "tests/support/support.hpp"
#include "validate/simgrid/simgrid_rig.hpp"

namespace tryst {
namespace {

class OnSimGrid : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_simgrid_runner()) GTEST_SKIP() << "no SimGrid";
  }

  /// SimGrid weights flows by their latency, so the torus has none.
  Outcome with_max_min(std::vector<std::string> arguments) const {
    folder.write("torus.toml",
                 "format = 1\n[topology]\nkind = 'torus'\ndims = [4, 4, 2]\n[network]\n"
                 "model = 'flow'\nlink_bandwidth = '1GB/s'\ninjection_bandwidth = '2GB/s'\n"
                 "[mpi]\neager_limit = '1KiB'\n");
    arguments.insert(arguments.begin(),
                     {"validate", "--on", "simgrid", "-m", "torus.toml", "--json"});
    for (const char* setting :
         {"network/model=CM02", "network/crosstraffic=0", "network/TCP-gamma=0"})
      arguments.insert(arguments.end(), {"--simgrid", setting});
    return run_tryst(arguments, folder.path());
  }

  ScratchFolder folder;
};

TEST_F(OnSimGrid, TimesAMessageAndComputationAsArithmeticDoes) {
  folder.write("one.lua", "if rank == 0 then compute('2ms') send(1, 1e6) else recv(0, 1e6) end");
  const Outcome outcome = with_max_min({"one.lua"});
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_NEAR(nlohmann::json::parse(outcome.out)["cases"][0]["measured_s"], 3e-3, 1e-6);
  EXPECT_THAT(outcome.err, testing::Not(testing::HasSubstr("calibrated")));
}

TEST_F(OnSimGrid, BulkFlowsOnATorusAgree) {
  for (const auto& [stride, mapping] :
       {std::pair("5", "block"), {"7", "random"}, {"3", "random"}}) {
    const Outcome outcome =
        with_max_min({source_path("tests/validate/scripts/bulk_flows.lua"), "-n", "32", "-p",
                      std::string("stride=") + stride, "--map", mapping, "--max-error", "1%"});
    EXPECT_EQ(outcome.status, 0) << outcome;
  }
}

TEST_F(OnSimGrid, RunsPatternsThatCreateCommunicators) {
  // AddressSanitizer cannot follow SimGrid's own switching of stacks.
  const Outcome outcome =
      with_max_min({"process_grid", "-n", "4", "--simgrid", "contexts/factory=thread"});
  EXPECT_EQ(outcome.status, 0) << outcome;
}

TEST_F(OnSimGrid, ShowsWhatSimGridRefuses) {
  const Outcome outcome = with_max_min({"pingpong", "--simgrid", "no/such=1"});
  EXPECT_EQ(outcome.status, 4);
  EXPECT_THAT(outcome.err, testing::HasSubstr("no/such"));
}

}  // namespace
}  // namespace tryst
