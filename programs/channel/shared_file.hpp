#pragma once

#include <atomic>
#include <cerrno>
#include <cstddef>
#include <cstdint>

#include <semaphore.h>
#include <sys/types.h>

#include "programs/channel/records.hpp"

// The simulator and the ranks of a run share one sparse file, which is in memory and has no name:
//   the Roster | a Mailbox for each rank | each rank's records and reply | each rank's parcels
namespace tryst::live {

/// The path by which a process opens the file, and its rank.
inline constexpr const char* file_variable = "TRYST_RUN";
inline constexpr const char* rank_variable = "TRYST_RANK";
/// The first process has this for a rank. Each child writes its own over it, as the C library is
/// not yet ready to change the environment.
inline constexpr const char* no_rank_yet = "not yet known";
/// The folder of Tryst's MPI libraries.
inline constexpr const char* folder_variable = "TRYST_LIBRARIES";

/// A semaphore between processes.
class Bell {
 public:
  Bell() { sem_init(&semaphore_, 1, 0); }

  void ring() { sem_post(&semaphore_); }
  void await() {
    while (sem_wait(&semaphore_) != 0 && errno == EINTR) continue;
  }
  /// These tell whether it has rung.
  bool check() { return sem_trywait(&semaphore_) == 0; }
  bool await_until(const timespec& deadline) {
    return sem_clockwait(&semaphore_, CLOCK_MONOTONIC, &deadline) == 0;
  }

 private:
  sem_t semaphore_{};
};

struct alignas(64) Mailbox {
  enum class State : std::uint8_t { running, waiting, ended };

  Bell for_rank;
  Bell for_simulator;
  std::atomic<State> state = State::waiting;
  /// The bytes of whole records since the last answer.
  std::atomic<std::size_t> logged = 0;
  /// While the rank computes: the thread, and the CPU time from which its next record counts.
  std::atomic<pid_t> thread = 0;
  std::atomic<std::int64_t> computing_since = 0;
  /// Of the process that calls MPI.
  pid_t process = 0;
  /// As from waitpid, once it has ended.
  int exit_status = 0;
  Parcel result;
  std::int32_t node = 0;
  /// The program has asked which node it is on, or with whom it shares it.
  bool knows_node = false;
};

struct alignas(64) Roster {
  Rank ranks = 0;
  pid_t simulator = 0;
  bool measures_compute = true;
  double compute_scale = 1;

  /// Rung when the ranks have been forked, or fewer for the reason in `fork_error`.
  Bell forked;
  std::atomic<bool> has_forked = false;
  Rank ranks_forked = 0;
  int fork_error = 0;

  Mailbox& mailbox(Rank rank) { return reinterpret_cast<Mailbox*>(this + 1)[rank]; }
};

struct FileLayout {
  /// For a rank's records, and as much again for its reply.
  static constexpr std::int64_t post_bytes = std::int64_t{32} << 20;
  static constexpr std::int64_t store_bytes = std::int64_t{1} << 40;

  Rank ranks = 0;

  std::size_t roster_bytes() const { return sizeof(Roster) + sizeof(Mailbox) * ranks; }
  std::int64_t post_of(Rank rank) const {
    const auto first = static_cast<std::int64_t>(roster_bytes()) / post_bytes + 1;
    return (first + std::int64_t{2} * rank) * post_bytes;
  }
  std::int64_t store_of(Rank rank) const { return post_of(ranks) + store_bytes * rank; }
  Rank owner_of(Parcel parcel) const {
    return static_cast<Rank>((parcel.offset - store_of(0)) / store_bytes);
  }
};

}  // namespace tryst::live
