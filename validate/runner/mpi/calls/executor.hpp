#pragma once

#include <cstddef>
#include <vector>

#include "runner/mpi/calls/binder.hpp"
#include "runner/mpi/calls/requests.hpp"
#include "runner/results.hpp"

namespace tryst {

/// What a run gives back to its program.
struct Answers {
  std::vector<Status> statuses;
  CommId created = CommId::none;
};

/// Turns one thread's operations into calls of the MPI library.
class Executor {
 public:
  /// The threads of a rank share `requests`.
  Executor(Cpu cpu, Contexts& contexts, std::vector<RealRequest>& requests);
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;

  /// Fills in `answers` unless it is null.
  void execute(const BoundBatch& bound, Answers* answers);

  /// Unless it is null, `log` takes the main thread's returns until its capacity is used.
  void log_returns(std::vector<Return>* log) { returns_ = log; }

  /// Collective, after a run: clears away whatever requests and messages it has left.
  void tidy_up();

 private:
  void execute_thread(std::size_t first);

  void perform(const op::Compute& compute);
  void perform(const op::DeviceCompute& compute);
  void perform(const op::Send& send);
  void perform(const op::Recv& recv);
  void perform(const op::Probe& probe);
  void perform(const op::Wait& wait);
  void perform(const op::PollUntil& poll);
  void perform(const op::Start& start);
  void perform(const op::Cancel& cancel);
  void perform(const op::FreeRequest& release);
  void perform(const op::Collective& collective);
  void perform(const op::RunStage& run);
  void perform(const op::CreateCommunicator& creation);
  void perform(const op::Access& access);
  void perform(const op::Synchronise& synchronise);
  void perform(const op::Fork& fork);
  void perform(const op::EndThread& end);
  static void perform(const op::Region& /*region*/) {}
  [[noreturn]] static void perform(const op::Recovery& recovery);

  const Binding& binding() const { return bound_->bindings[next_ - 1]; }
  MPI_Request* fill(RequestSlot slot, bool is_receive = false);
  void poll();
  void await(MPI_Request request, MPI_Status* status = MPI_STATUS_IGNORE);
  void run_to_end(const BoundSchedule& schedule, Channel channel);
  void start_collective(RealRequest& request);

  Cpu cpu_;
  Contexts& contexts_;
  std::vector<RealRequest>& requests_;
  Background background_;
  Completer completer_;
  ScheduleRun blocking_run_;

  const BoundBatch* bound_ = nullptr;
  Answers* answers_ = nullptr;
  std::vector<Return>* returns_ = nullptr;
  /// The operation after the one being performed.
  std::size_t next_ = 0;
};

}  // namespace tryst
