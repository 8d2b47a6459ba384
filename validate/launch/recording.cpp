#include "validate/launch/recording.hpp"

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/error.hpp"
#include "sim/files/files.hpp"
#include "traces/files/output.hpp"
#include "traces/model/folder.hpp"
#include "traces/recorder/settings.hpp"
#include "validate/launch/child.hpp"
#include "validate/launch/launcher.hpp"

namespace tryst {
namespace {

using Variables = std::map<std::string, std::string>;

std::filesystem::path recorder_of(const MpiLibrary& library) {
  const auto top = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  auto file = top / "lib" / fmt::format("libtryst-recorder-{}.so", library.name);
  if (std::filesystem::exists(file)) return file;
  throw InputError({file}, "the recorder is missing: it is built along with tryst");
}

void add_to_list(Variables& variables, const char* name, const std::string& item, char separator) {
  const char* earlier = std::getenv(name);
  variables[name] =
      earlier && *earlier != '\0' ? fmt::format("{}{}{}", earlier, separator, item) : item;
}

Variables recorder_variables(const Recording& recording, const std::filesystem::path& folder) {
  Variables variables{
      {recorder::folder_variable, folder},
      {recorder::clock_variable, recording.clock.empty() ? "auto" : recording.clock}};
  std::filesystem::path library = recorder_of(chosen_library(recording.mpi));
  // LD_PRELOAD is split at spaces, and LD_LIBRARY_PATH is not.
  if (library.string().find(' ') != std::string::npos) {
    add_to_list(variables, "LD_LIBRARY_PATH", library.parent_path(), ':');
    library = library.filename();
  }
  add_to_list(variables, "LD_PRELOAD", library, ':');
  return variables;
}

/// Other launchers give the whole environment to ranks on other hosts, but Open MPI's only what it
/// is told to. A file of -x options does not clash with those in the user's command.
void forward_by_open_mpi(Variables& variables, const std::filesystem::path& file) {
  std::string options;
  for (const auto& [name, value] : variables) options += fmt::format("-x {}\n", name);
  write_atomically(file, options);
  add_to_list(variables, "OMPI_MCA_mca_base_envar_file_prefix", file, ',');
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

pid_t spawn(std::vector<std::string> command, Variables variables) {
  for (char** entry = environ; *entry; ++entry) {
    const std::string text = *entry;
    variables.try_emplace(text.substr(0, text.find('=')), text.substr(text.find('=') + 1));
  }
  std::vector<std::string> environment;
  for (const auto& [name, value] : variables)
    environment.push_back(fmt::format("{}={}", name, value));

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  const int error = posix_spawnp(&child, command.front().c_str(), nullptr, &attributes,
                                 pointers_to(command).data(), pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  if (error == 0) return child;
  throw RealRunError(fmt::format("cannot start {}: {}", command.front(), std::strerror(error)));
}

/// The launcher ends its ranks when it is interrupted. The terminal's signals reach it directly.
int await_launcher(pid_t child) {
  constexpr int patience_ms = 20;
  const DeferredInterrupts interrupts;
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    pollfd waiting{interrupts.descriptor(), POLLIN, 0};
    signalfd_siginfo signal{};
    if (poll(&waiting, 1, patience_ms) > 0 && read(waiting.fd, &signal, sizeof signal) > 0 &&
        signal.ssi_code != SI_KERNEL) {
      kill(child, static_cast<int>(signal.ssi_signo));
    }
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/// Empty if it is whole.
std::string fault_of(const std::filesystem::path& folder, trace::Trace& trace) try {
  trace = trace::read_recording(folder);
  return trace.is_complete() ? "" : "the trace is cut short:\n" + trace.describe_cuts();
} catch (const InputError& error) {
  return error.what();
}

}  // namespace

trace::Trace record_program(const Recording& recording) {
  trace::Draft draft(recording.output, trace::is_tryst_file);
  Variables variables = recorder_variables(recording, draft.path());
  std::filesystem::create_directory(draft.path());
  const std::filesystem::path options = draft.path() / "mpirun.options";
  forward_by_open_mpi(variables, options);
  const int status = await_launcher(spawn(recording.command, variables));
  std::filesystem::remove(options);
  std::filesystem::remove(draft.path() / trace::launch_name);

  const std::string ending =
      fmt::format("{} ended with status {}", recording.command.front(), status);
  if (!trace::is_trace_folder(draft.path())) {
    throw RealRunError(ending + (status != 0 ? ", and nothing was recorded"
                                             : ", but no rank was recorded: the program must call "
                                               "MPI_Init (sessions alone will not do) in a shared "
                                               "MPI library, and see this folder"));
  }
  trace::Trace trace;
  const std::string fault = fault_of(draft.path(), trace);
  const bool is_good = fault.empty() && status == 0;
  const bool spares_earlier = !is_good && trace::is_trace_folder(recording.output);
  spares_earlier ? draft.keep() : draft.commit();
  trace.name = spares_earlier ? draft.path().string() : recording.output;
  if (is_good) return trace;
  throw RealRunError(fmt::format("{}; what was recorded is in {}{}{}", ending, trace.name,
                                 fault.empty() ? "" : ", and ", fault));
}

}  // namespace tryst
