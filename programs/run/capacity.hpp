#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <deque>
#include <string>

#include <sys/types.h>

#include "workload/rank.hpp"

// Whether this computer has room for a run. Each refusal is an InputError with the ranks that fit.
namespace tryst::live {

[[noreturn]] void refuse_ranks(Rank ranks, const std::string& shortage, std::int64_t fitting);

/// Before any rank is started.
void check_room_for(Rank ranks);

/// Stops a run before it has used up the memory, and as soon as it is clear that it will.
class MemoryWatch {
 public:
  explicit MemoryWatch(Rank ranks);

  /// The process of a rank that has just run, up to MPI_Init or beyond it.
  void note(pid_t process, bool is_beyond_init);
  /// It looks only now and then.
  void check();

 private:
  Rank ranks_;
  std::int64_t budget_;
  /// Some ranks are started ahead of their turn, so the two kinds are kept apart.
  std::array<std::deque<pid_t>, 2> recent_;
  std::chrono::steady_clock::time_point next_check_;
};

}  // namespace tryst::live
