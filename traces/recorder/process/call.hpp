#pragma once

#include <atomic>
#include <cerrno>
#include <mutex>
#include <string_view>
#include <vector>

#include "traces/recorder/process/recorder.hpp"

namespace tryst::recorder {

/// From MPI_Init on. It is never destroyed, since a program may call MPI while it exits.
struct Session {
  Clock clock;
  bool has_threads = false;
  Rank rank = 0;
  /// Taken only if threads may call MPI at once.
  std::mutex mutex;
  /// Null once recording has stopped.
  std::atomic<Recorder*> recorder = nullptr;
};

struct Thread {
  /// The library calls its own functions too, and those calls are not the program's.
  bool is_in_mpi = false;
  /// How many calls it has made from within another.
  std::int64_t nested_calls = 0;
  Caller caller;
  Visit visit{.caller = &caller};
  std::vector<MPI_Request> handles;
  std::vector<MPI_Status> statuses;
};

/// After MPI_Init has returned.
void start_session();
/// Does nothing the second time.
void end_session();
/// As MPI_Pcontrol.
void note_profiling_level(int level);
/// MPI_Session_init has been called while no calls are recorded.
void note_early_session();

/// One call by the program, from entry to return.
class Call {
 public:
  /// It is false if the call is not to be recorded.
  explicit Call(std::string_view function);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() {
    if (thread_) thread_->is_in_mpi = false;
  }

  explicit operator bool() const { return thread_ != nullptr; }
  Thread& thread() const { return *thread_; }
  bool has_threads() const { return session_->has_threads; }

  /// Makes the library's own call.
  int forward(auto function, auto... arguments) {
    status_ = function(arguments...);
    thread_->visit.returned_at = session_->clock.now();
    thread_->visit.has_returned = true;
    return status_;
  }

  /// Runs `action(recorder, visit)`, whose failure the program never notices.
  void record_always(auto&& action) noexcept {
    const int error = errno;
    std::unique_lock lock(session_->mutex, std::defer_lock);
    if (session_->has_threads) lock.lock();
    if (Recorder* recorder = session_->recorder.load(std::memory_order_relaxed)) {
      try {
        action(*recorder, thread_->visit);
      } catch (...) {
        recover(*recorder);
      }
    }
    errno = error;
  }

  /// Before a call that may wait for ever: `action` adds the parts that stand for it meanwhile.
  void enter(auto&& action) noexcept {
    record_always([&](Recorder& recorder, Visit& visit) {
      try {
        action(recorder, visit);
      } catch (const Unmodelled& call) {
        visit.obstacle = call.circumstance;
        recorder.parts.assign(1, {.kind = Event::Kind::unmodelled});
      }
      visit.parts.swap(recorder.parts);
      recorder.journal.enter(visit);
    });
  }

  /// The arguments of a call that failed may not be valid, so it is only counted.
  void record(auto&& action) noexcept {
    record_always([&](Recorder& recorder, Visit& visit) {
      if (status_ != MPI_SUCCESS) throw Unmodelled::failed();
      if (visit.obstacle) throw Unmodelled{visit.obstacle};
      action(recorder, visit);
    });
  }

 private:
  void recover(Recorder& recorder) noexcept;

  Session* session_;
  Thread* thread_ = nullptr;
  int status_ = MPI_SUCCESS;
};

}  // namespace tryst::recorder
