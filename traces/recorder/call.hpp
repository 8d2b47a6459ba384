#pragma once

#include <atomic>
#include <cerrno>
#include <mutex>
#include <string_view>
#include <vector>

#include "traces/recorder/recorder.hpp"

namespace tryst::recorder {

/// From MPI_Init on. It is never destroyed, since a program may call MPI while it exits.
struct Session {
  Clock clock;
  bool has_threads = false;
  Rank rank = 0;
  int process = 0;
  std::mutex mutex;
  /// Null once recording has stopped.
  std::atomic<Recorder*> recorder = nullptr;
};

struct Thread {
  /// The library calls its own functions too, and those calls are not the program's.
  bool is_in_mpi = false;
  Caller caller;
  std::vector<MPI_Request> handles;
  std::vector<MPI_Status> statuses;
};

/// After MPI_Init has returned.
void start_session();
/// Writes what is buffered, unless the thread that is recording has been interrupted.
void flush_session();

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
    visit_.returned_at = session_->clock.now();
    visit_.has_returned = true;
    return status_;
  }

  /// Runs `action(recorder, visit)`, whose failure the program never notices.
  void record_always(auto&& action) noexcept {
    const int error = errno;
    const std::scoped_lock lock(session_->mutex);
    if (Recorder* recorder = session_->recorder.load(std::memory_order_relaxed)) {
      try {
        action(*recorder, visit_);
      } catch (...) {
        recover(*recorder);
      }
    }
    errno = error;
  }

  /// The arguments of a call that failed may not be valid, so it is only counted.
  void record(auto&& action) noexcept {
    record_always([&](Recorder& recorder, Visit& visit) {
      if (status_ != MPI_SUCCESS) throw Unmodelled{" that failed"};
      action(recorder, visit);
    });
  }

  void end_session();

 private:
  void recover(Recorder& recorder) noexcept;

  Session* session_;
  Thread* thread_ = nullptr;
  Visit visit_;
  int status_ = MPI_SUCCESS;
};

}  // namespace tryst::recorder
