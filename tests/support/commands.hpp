#pragma once

#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"
#include "tests/support/support.hpp"

namespace tryst {

/// A test that runs commands in a folder of its own.
class InFolder {
 protected:
  Outcome tryst(const std::vector<std::string>& arguments) const {
    return run_tryst(arguments, folder.path());
  }

  nlohmann::json json_of(std::vector<std::string> arguments) const {
    arguments.emplace_back("--json");
    const Outcome outcome = tryst(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome;
    return outcome.status == 0 ? nlohmann::json::parse(outcome.out) : nlohmann::json::object();
  }

  static bool has_program(const std::string& name) {
    return run_program({"sh", "-c", "command -v \"$0\"", name}).status == 0;
  }

  ScratchFolder folder;
};

}  // namespace tryst
