#pragma once

#include <string>
#include <vector>

#include "protocols/calls/batches.hpp"
#include "protocols/calls/calls.hpp"
#include "protocols/host/library_lock.hpp"

namespace tryst {

/// What failures have to say about calls.
class CallGuard {
 public:
  virtual ~CallGuard() = default;

  /// Takes the place of a call that is about to start, if it cannot succeed. Tells whether it did.
  virtual bool preempts(Thread& thread, Batch& batch, const Operation& operation) = 0;
  /// As Calls::execute.
  virtual bool execute(Thread& thread, Batch& batch, const op::Recovery& call) = 0;

  /// Until this, no call can fail.
  bool is_armed = false;
  /// Before this moment, no rank can learn of a death.
  Time horizon = Time::max();
};

/// Steps each rank's threads through its operations.
class Interpreter {
 public:
  /// With `may_run_ahead`, only a rank's own calls touch its queues, so a call need not wait for
  /// the node to reach the rank's clock unless it reads arrivals.
  Interpreter(const SourceMap& source, bool may_run_ahead, Program& program, Nodes& nodes,
              WakeUps& wake_ups, ProgressThreads& progress_threads, LibraryLock& lock, Waits& waits,
              Calls& calls, const Observers& observers)
      : source_(source),
        may_run_ahead_(may_run_ahead),
        batches_(program),
        nodes_(nodes),
        wake_ups_(wake_ups),
        progress_threads_(progress_threads),
        lock_(lock),
        waits_(waits),
        calls_(calls),
        observers_(observers),
        results_(nodes.size()) {}

  void set_guard(CallGuard& guard) { guard_ = &guard; }

  /// The thread's wake-up event has come. Tells whether it was the valid one.
  [[gnu::noinline]] bool resume(Thread& thread);
  /// The thread's rank has died.
  void end_early(Thread& main);

  Rank ranks_finished() const { return ranks_finished_; }
  /// Whether a rank has made a call within `try`.
  bool has_seen_try() const { return has_seen_try_; }
  RankResult result_of(const Thread& main);
  /// The call that the thread is in, if any.
  const Operation* operation_of(const Thread& thread) const;

 private:
  bool is_threaded(const Thread& thread) const {
    return thread.thread > 0 || progress_threads_.is_running(thread.process);
  }
  [[gnu::noinline]] void run(Thread& thread);
  bool step(Thread& thread, Batch& batch);
  [[gnu::noinline]] bool step_among_threads(Thread& thread, Batch& batch,
                                            const Operation& operation);
  bool dispatch(Thread& thread, Batch& batch, const Operation& operation);
  [[gnu::noinline]] bool dispatch_other(Thread& thread, Batch& batch, const Operation& operation);
  [[gnu::noinline]] bool next_batch(Thread& thread, Process& process);
  void finalize(Thread& main);
  [[gnu::noinline]] void serve_others(Thread& main);

  [[gnu::noinline]] bool execute(Thread& main, Batch& batch, const op::Fork& call);
  [[gnu::noinline]] bool execute(Thread& thread, Batch& batch, const op::EndThread& call);
  static bool execute(Thread& /*main*/, Batch& /*batch*/, const op::Region& /*call*/) {
    return true;
  }
  bool execute(Thread& thread, Batch& batch, const op::Recovery& call) {
    return guard_->execute(thread, batch, call);
  }
  bool execute(Thread& thread, Batch& batch, const auto& call) {
    return calls_.execute(thread, batch, call);
  }

  const SourceMap& source_;
  bool may_run_ahead_;
  bool has_seen_try_ = false;
  Rank ranks_finished_ = 0;
  Batches batches_;
  Nodes& nodes_;
  WakeUps& wake_ups_;
  ProgressThreads& progress_threads_;
  LibraryLock& lock_;
  Waits& waits_;
  Calls& calls_;
  const Observers& observers_;
  CallGuard* guard_ = nullptr;
  /// Of the ranks whose clocks have gone on since.
  PerProcess<RankResult> results_;
};

}  // namespace tryst
