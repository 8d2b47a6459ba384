#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tryst::live {

/// A user's MPI program, and how to run it.
struct ProgramCommand {
  std::vector<std::string> words;
  /// Otherwise the time between calls is taken for zero, and the ranks run one at a time.
  bool measures_compute = true;
  bool prints_to_stderr = false;

  /// As a shell would take it.
  std::string text() const;
};

/// The file that the command starts. Throws an InputError if it cannot run inside the simulator.
std::filesystem::path executable_of(const ProgramCommand& command);

/// Throws an InputError that tells how to run the file, if it is a program or a program's source.
void refuse_program_file(const std::string& file);

}  // namespace tryst::live
