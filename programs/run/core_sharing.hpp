#pragma once

#include <cstddef>
#include <unordered_map>
#include <utility>

#include <sched.h>
#include <sys/types.h>

namespace tryst::live {

/// To wake a process on another core costs several times as much as to switch to it on this one. So
/// while the ranks hand over quickly, they are kept on the core of the simulator's thread.
class CoreSharing {
 public:
  CoreSharing() { sched_getaffinity(0, sizeof allowed_, &allowed_); }
  CoreSharing(const CoreSharing&) = delete;
  CoreSharing& operator=(const CoreSharing&) = delete;
  ~CoreSharing() { stop(); }

  /// The process is about to have a turn.
  void place(pid_t process) {
    if (++quick_turns_ == turns_to_start + 1) {
      CPU_ZERO(&shared_);
      CPU_SET(core_ = sched_getcpu(), &shared_);
      sched_setaffinity(0, sizeof shared_, &shared_);
    }
    if (!is_on()) return release(process);
    const auto [entry, is_new] = bound_.try_emplace(process, core_);
    if (is_new || std::exchange(entry->second, core_) != core_)
      sched_setaffinity(process, sizeof shared_, &shared_);
  }

  /// A turn has been long. Those that are running should be released too.
  void stop() {
    if (is_on()) sched_setaffinity(0, sizeof allowed_, &allowed_);
    quick_turns_ = 0;
  }

  void release(pid_t process) {
    if (bound_.erase(process) > 0) sched_setaffinity(process, sizeof allowed_, &allowed_);
  }

 private:
  static constexpr std::size_t turns_to_start = 16;

  bool is_on() const { return quick_turns_ > turns_to_start; }

  cpu_set_t allowed_{};
  cpu_set_t shared_{};
  std::size_t quick_turns_ = 0;
  int core_ = 0;
  /// The core of each process that has one.
  std::unordered_map<pid_t, int> bound_;
};

}  // namespace tryst::live
