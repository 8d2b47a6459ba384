#pragma once

#include <optional>
#include <string>

#include <sys/types.h>

#include "programs/run/program_command.hpp"
#include "programs/run/run_file.hpp"

namespace tryst::live {

/// The program's first process, which forks the ranks. Nothing that it starts outlives this object.
class SupervisorProcess {
 public:
  /// Throws InputError.
  SupervisorProcess(const ProgramCommand& command, const RunFile& file);
  SupervisorProcess(const SupervisorProcess&) = delete;
  SupervisorProcess& operator=(const SupervisorProcess&) = delete;
  ~SupervisorProcess();

  /// As from waitpid, if it has ended.
  std::optional<int> exit_status();

 private:
  pid_t process_ = 0;
  std::optional<int> exit_status_;
};

/// Such as "exited with status 1".
std::string describe_end(int exit_status);

}  // namespace tryst::live
