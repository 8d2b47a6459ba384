#pragma once

#include <array>
#include <string>
#include <vector>

#include <sys/types.h>

namespace tryst {

/// Starts a process that runs `command` with the given standard input, output and error.
///
/// When the command ends, when the supervisor gets SIGTERM, or when this process dies, it ends
/// every process that descends from the command, in whatever group or session. Then it exits with
/// the command's status as a shell would give it.
pid_t start_supervisor(const std::vector<std::string>& command, std::array<int, 3> streams);

}  // namespace tryst
