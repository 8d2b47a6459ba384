// Preloaded into the program. Its first process never reaches main(): it forks the ranks, which so
// share all that the loader has done, tells the simulator how each ends, and clears up after them.

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <unordered_map>

#include <dirent.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "programs/channel/attach.hpp"

namespace tryst::live {
namespace {

pid_t parent_of(const std::string& process) {
  std::FILE* status = std::fopen(("/proc/" + process + "/status").c_str(), "re");
  if (status == nullptr) return 0;
  pid_t parent = 0;
  std::array<char, 256> line{};
  while (parent == 0 && std::fgets(line.data(), line.size(), status) != nullptr) {
    if (std::string_view(line.data()).starts_with("PPid:")) {
      parent = static_cast<pid_t>(std::strtol(&line[5], nullptr, 10));
    }
  }
  std::fclose(status);
  return parent;
}

void kill_children() {
  DIR* processes = opendir("/proc");
  while (const dirent* entry = readdir(processes)) {
    const auto process = static_cast<pid_t>(std::strtol(entry->d_name, nullptr, 10));
    if (process > 0 && parent_of(entry->d_name) == getpid()) kill(process, SIGKILL);
  }
  closedir(processes);
}

class Supervisor {
 public:
  explicit Supervisor(Roster& roster) : roster_(roster) {}

  /// Returns only in a rank.
  void run() {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &usual_signals_);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != roster_.simulator) _exit(1);
    for (Rank& rank = roster_.ranks_forked; rank < roster_.ranks && !is_told_to_end(); ++rank) {
      const Rank own = rank;
      const pid_t child = fork();
      if (child == 0) return become(own);
      if (child < 0) break;
      ranks_[child] = own;
    }
    roster_.fork_error = errno;
    roster_.has_forked = true;
    roster_.forked.ring();
    watch();
    end_all();
    _exit(0);
  }

 private:
  static bool is_told_to_end() {
    sigset_t pending;
    sigpending(&pending);
    return sigismember(&pending, SIGTERM) == 1;
  }

  void become(Rank rank) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != self_) _exit(1);
    std::snprintf(std::getenv(rank_variable), std::strlen(no_rank_yet) + 1, "%d", rank);
    // If memory does run out, the kernel should take a rank and not the user's other programs.
    const int adjustment = open("/proc/self/oom_score_adj", O_WRONLY);
    dprintf(adjustment, "1000");
    close(adjustment);
    if (rank > 0) {
      const int nothing = open("/dev/null", O_RDONLY);
      dup2(nothing, STDIN_FILENO);
      close(nothing);
    }
    sigprocmask(SIG_SETMASK, &usual_signals_, nullptr);
    roster_.mailbox(rank).for_rank.await();
  }

  void watch() {
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    while (sigwaitinfo(&awaited, nullptr) != SIGTERM) {
      int status = 0;
      for (pid_t child = 0; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
        const auto rank = ranks_.extract(child);
        if (!rank) continue;
        Mailbox& mailbox = roster_.mailbox(rank.mapped());
        mailbox.exit_status = status;
        mailbox.state = Mailbox::State::ended;
        mailbox.for_simulator.ring();
      }
    }
  }

  /// What the ranks have started falls to this process as they die.
  void end_all() const {
    for (const auto& [child, rank] : ranks_) kill(child, SIGKILL);
    for (const auto& [child, rank] : ranks_) waitpid(child, nullptr, 0);
    for (pid_t child = 0; (child = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
      if (child > 0) continue;
      kill_children();
      wait(nullptr);
    }
  }

  Roster& roster_;
  pid_t self_ = getpid();
  sigset_t usual_signals_{};
  std::unordered_map<pid_t, Rank> ranks_;
};

/// It is never destroyed, since each rank would then copy the pages of its table.
Supervisor* volatile supervisor = nullptr;

/// It is linked to run before any library's constructor, so that each rank runs those for itself.
[[gnu::constructor]] void start_ranks(int /*argc*/, char** /*argv*/, char** environment) {
  environ = environment;
  // As under a launcher, which gives each rank a terminal. A rank that is killed loses no line.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const char* rank = std::getenv(rank_variable);
  if (rank == nullptr || rank != std::string_view(no_rank_yet)) return;
  const std::optional<Attachment> run = attach();
  if (!run) return;
  close(run->file);
  supervisor = new Supervisor(*run->roster);
  supervisor->run();
}

}  // namespace
}  // namespace tryst::live
