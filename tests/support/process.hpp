#pragma once

#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

namespace tryst {

struct Outcome {
  /// 128 plus the signal, if one ended the program.
  int status = 0;
  std::string out;
  std::string err;

  friend std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
    return stream << "status " << outcome.status << "\n" << outcome.out << outcome.err;
  }
};

/// Runs a program, with no shell and no input, in `folder`.
Outcome run_program(const std::vector<std::string>& command,
                    const std::filesystem::path& folder = ".");

/// Runs the tryst of this build. The suite must depend on the target, as tests/cli does.
Outcome run_tryst(std::vector<std::string> arguments, const std::filesystem::path& folder = ".");

}  // namespace tryst
