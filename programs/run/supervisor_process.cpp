#include "programs/run/supervisor_process.hpp"

#include <csignal>
#include <cstdio>
#include <cstring>
#include <map>
#include <vector>

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "programs/channel/shared_file.hpp"
#include "sim/error.hpp"
#include "sim/files/installation.hpp"

namespace tryst::live {
namespace {

std::vector<std::string> environment_for(const ProgramCommand& command, const RunFile& file) {
  // A rank stands for one core, and what it has printed must not be lost if it is killed.
  std::map<std::string, std::string> variables{{"OMP_NUM_THREADS", "1"},
                                               {"PYTHONUNBUFFERED", "1"},
                                               {"GFORTRAN_UNBUFFERED_PRECONNECTED", "y"}};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (const char* equals = std::strchr(*entry, '='))
      variables[std::string(*entry, equals - *entry)] = equals + 1;
  }
  const auto prepend = [&](const char* name, const std::string& item) {
    std::string& list = variables[name];
    list = list.empty() ? item : item + ":" + list;
  };
  const std::filesystem::path starter = installed_file("lib/libtryst-start.so");
  if (starter.string().find_first_of(" :") != std::string::npos) {
    throw InputError(
        {starter},
        "the loader cannot preload from a path with a space or a colon; install Tryst elsewhere");
  }
  prepend("LD_PRELOAD", starter);
  prepend("LD_AUDIT", installed_file("lib/libtryst-redirect.so"));
  prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
  variables[folder_variable] = starter.parent_path();
  variables[file_variable] = file.path();
  variables["TRYST_RANKS"] = std::to_string(file.roster().ranks);
  variables[rank_variable] = no_rank_yet;
  if (!command.measures_compute) variables.emplace("PYTHONHASHSEED", "0");

  std::vector<std::string> entries;
  entries.reserve(variables.size());
  for (const auto& [name, value] : variables) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (std::size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
  return pointers;
}

}  // namespace

SupervisorProcess::SupervisorProcess(const ProgramCommand& command, const RunFile& file) {
  const std::filesystem::path executable = executable_of(command);
  std::vector<std::string> words = command.words;
  std::vector<std::string> environment = environment_for(command, file);
  std::fflush(stdout);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (command.prints_to_stderr)
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  const int error = posix_spawn(&process_, executable.c_str(), &actions, nullptr,
                                pointers_to(words).data(), pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    throw InputError({words.front()},
                     fmt::format("it cannot be started: {}", std::strerror(error)));
}

SupervisorProcess::~SupervisorProcess() {
  if (exit_status_) return;
  kill(process_, SIGTERM);
  waitpid(process_, nullptr, 0);
}

std::optional<int> SupervisorProcess::exit_status() {
  if (int status = 0; !exit_status_ && waitpid(process_, &status, WNOHANG) == process_)
    exit_status_ = status;
  return exit_status_;
}

std::string describe_end(int exit_status) {
  if (WIFEXITED(exit_status)) return fmt::format("exited with status {}", WEXITSTATUS(exit_status));
  const int signal = WTERMSIG(exit_status);
  return fmt::format("was ended by signal {} ({})", signal, strsignal(signal));
}

}  // namespace tryst::live
