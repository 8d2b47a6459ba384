#include "validate/launch/supervisor.hpp"

#include <cerrno>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <sstream>
#include <system_error>
#include <thread>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/text.hpp"

namespace tryst {
namespace {

using namespace std::chrono_literals;

std::vector<pid_t> descendants() {
  std::multimap<pid_t, pid_t> children;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const auto pid = to_integer(entry.path().filename().string());
    std::string stat;
    if (!pid || !std::getline(std::ifstream(entry.path() / "stat"), stat)) continue;
    char state = 0;
    pid_t parent = 0;
    std::istringstream(stat.substr(stat.rfind(')') + 1)) >> state >> parent;
    children.emplace(parent, *pid);
  }
  std::vector<pid_t> family{getpid()};
  for (std::size_t i = 0; i < family.size(); ++i) {
    for (auto [child, end] = children.equal_range(family[i]); child != end; ++child) {
      family.push_back(child->second);
    }
  }
  return {family.begin() + 1, family.end()};
}

/// Reaps the children that have ended, and tells whether any is left.
bool has_children() {
  pid_t ended = 1;
  while (ended > 0) ended = waitpid(-1, nullptr, WNOHANG);
  return ended == 0;
}

/// A launcher is given time to end its ranks on other hosts, and to remove its files.
void end_descendants() {
  if (!has_children()) return;
  for (const pid_t pid : descendants()) kill(pid, SIGTERM);
  const auto patience_ends = std::chrono::steady_clock::now() + 3s;
  for (; has_children(); std::this_thread::sleep_for(10ms)) {
    if (std::chrono::steady_clock::now() < patience_ends) continue;
    for (const pid_t pid : descendants()) kill(pid, SIGKILL);
  }
}

[[noreturn]] void become(std::vector<std::string> command) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  execvp(arguments.front(), arguments.data());
  _exit(127);
}

int await_command(pid_t command, const sigset_t& wakers) {
  for (int signal = 0; sigwait(&wakers, &signal) == 0 && signal == SIGCHLD;) {
    if (int status = 0; waitpid(command, &status, WNOHANG) == command) {
      return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
  }
  return 128 + SIGTERM;
}

[[noreturn]] void supervise(const std::vector<std::string>& command) noexcept {
  sigset_t wakers;
  sigemptyset(&wakers);
  sigaddset(&wakers, SIGCHLD);
  sigaddset(&wakers, SIGTERM);
  sigprocmask(SIG_BLOCK, &wakers, nullptr);
  // In a session of its own, the terminal's Ctrl-C does not reach it. Orphans become its children.
  setsid();
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, SIGTERM);

  const pid_t child = fork();
  if (child == 0) become(command);
  const int status = child > 0 ? await_command(child, wakers) : 127;
  end_descendants();
  _exit(status);
}

}  // namespace

pid_t start_supervisor(const std::vector<std::string>& command, std::array<int, 3> streams) {
  const pid_t supervisor = fork();
  if (supervisor < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (supervisor > 0) return supervisor;
  for (int stream = 0; stream < 3; ++stream) dup2(streams[stream], stream);
  closefrom(3);
  supervise(command);
}

}  // namespace tryst
