#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "sim/text.hpp"
#include "tests/support/process.hpp"
#include "tests/support/support.hpp"

namespace tryst {

/// Runs lines of shell in a folder of its own, with this build's tryst on the path.
class CommandTest : public testing::Test {
 protected:
  Outcome shell(const std::string& line) const {
    const std::string bin = std::filesystem::path(TRYST_PROGRAM).parent_path();
    return run_program({"bash", "-c", "PATH=" + shell_word(bin) + ":$PATH; " + line},
                       folder.path());
  }

  nlohmann::json json_of(const std::string& line) const {
    const Outcome outcome = shell(line + " --json");
    EXPECT_EQ(outcome.status, 0) << outcome;
    return nlohmann::json::parse(outcome.out);
  }

  /// The message of a command that must exit 2.
  std::string refusal_of(const std::string& line) const {
    const Outcome outcome = shell(line);
    EXPECT_EQ(outcome.status, 2) << outcome;
    return outcome.err;
  }

  ScratchFolder folder;
};

}  // namespace tryst
