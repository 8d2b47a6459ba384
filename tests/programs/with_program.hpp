#pragma once

#include <string>
#include <vector>

#include "tests/support/commands.hpp"

namespace tryst {

using Words = std::vector<std::string>;

inline std::string built_file(const std::string& path) { return TRYST_BINARY_DIR "/" + path; }

inline Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// A test that builds ./program from one of the sources.
class WithProgram : protected InFolder {
 protected:
  void compile(const std::string& source, const std::string& compiler = built_file("bin/tryst-cc"),
               const Words& options = {}) const {
    const Words command{compiler,
                        "-g",
                        "-w",
                        "-pthread",
                        "-o",
                        "program",
                        source_path("tests/programs/sources/" + source)};
    const Outcome outcome = run_program(command + options, folder.path());
    ASSERT_EQ(outcome.status, 0) << outcome;
  }

  /// Its latency is 1 us, it moves 1 KiB in each, and its eager limit is 4 KiB.
  static Words classroom(int ranks) {
    return {"-m", source_path("examples/lessons/classroom.toml"), "-n", std::to_string(ranks)};
  }

  static Words timeless(int ranks) { return classroom(ranks) + Words{"--compute", "none"}; }
  static Words program(const Words& arguments = {}) { return Words{"--", "./program"} + arguments; }

  Outcome run(const Words& options, const Words& arguments = {}) const {
    return tryst(Words{"run"} + options + program(arguments));
  }

  nlohmann::json report(const Words& options, const Words& arguments) const {
    const Outcome outcome = run(options + Words{"--json"}, arguments);
    EXPECT_EQ(outcome.status, 0) << outcome;
    return nlohmann::json::parse(outcome.out);
  }
};

}  // namespace tryst
