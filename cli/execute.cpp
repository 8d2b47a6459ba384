#include "cli/execute.hpp"

#include <filesystem>
#include <new>

#include "cli/commands/commands.hpp"
#include "sim/error.hpp"
#include "sim/files/file_guard.hpp"

namespace tryst::cli {
namespace {

ExitStatus fail(Console& console, ExitStatus status, const char* cause) {
  console.print_error(cause);
  return status;
}

}  // namespace

ExitStatus execute(std::span<char*> words, Console& console) try {
  const ConsoleInUse in_use(console);
  const FileGuard guard;
  Syntax tryst("tryst", "Tryst simulates MPI programs on HPC networks.",
               "tryst run halo -m dragonfly -n 4096 --set mpi.progress=thread");
  for (const auto add : commands) add(tryst);
  return tryst.run(words, TRYST_VERSION);
} catch (const InputError& error) {
  return fail(console, ExitStatus::bad_input, error.what());
} catch (const std::filesystem::filesystem_error& error) {
  return fail(console, ExitStatus::bad_input, error.what());
} catch (const std::bad_alloc&) {
  return fail(console, ExitStatus::bad_input, "out of memory");
} catch (const DeadlockError& error) {
  return fail(console, ExitStatus::deadlock, error.what());
} catch (const RealRunError& error) {
  return fail(console, ExitStatus::real_run_failed, error.what());
}

}  // namespace tryst::cli
