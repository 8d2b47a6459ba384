#pragma once

#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"
#include "tests/support/support.hpp"

namespace tryst {

/// Runs tryst beside m.toml: four GPUs a node, with round costs.
class OnGpuMachine : public testing::Test {
 protected:
  OnGpuMachine() {
    folder.write("m.toml", R"(format = 1
node.cores = 4
network = { latency = "1us", injection_bandwidth = "10GB/s" }
gpu = { per_node = 4, link_bandwidth = "50GB/s" }
)");
  }

  Outcome tryst(std::vector<std::string> arguments) const {
    if (std::ranges::count(arguments, "-m") == 0)
      arguments.insert(arguments.end(), {"-m", "m.toml"});
    return run_tryst(arguments, folder.path());
  }

  nlohmann::json json_of(std::vector<std::string> arguments) const {
    arguments.emplace_back("--json");
    const Outcome outcome = tryst(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome;
    return nlohmann::json::parse(outcome.out);
  }

  ScratchFolder folder;
};

}  // namespace tryst
