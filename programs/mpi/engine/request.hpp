#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "programs/mpi/engine/comm.hpp"

namespace tryst::mpi {

struct Request;

/// Starts a call whose arguments have been checked. In the blocking form it may also finish it.
using Start = std::function<void(Request&, Form)>;

/// The program's side of a generalised request.
struct Generalised {
  Callback query;
  Callback free;
  Callback cancel;
  std::int64_t extra_state = 0;
  /// Another thread may set it.
  std::atomic<bool> is_complete = false;

  MessageStatus status();
  void release();
  void withdraw();
};

struct Request : Object<Request> {
  static constexpr HandleTraits handles{HandleClass::request, mpi_request_null, mpi_err_request,
                                        "request"};

  /// Those of the simulator's requests that have yet to complete.
  std::vector<RequestSlot> slots;
  /// Called when they have, and the program waits or tests.
  std::function<void()> finish;
  /// Of a receive, whose status tells of the message.
  std::shared_ptr<Comm> receiver;
  MessageStatus status;
  std::optional<RoutedError> error;
  bool is_active = true;
  /// Of a persistent request.
  Start restart;
  std::unique_ptr<Generalised> generalised;

  bool is_done() const { return slots.empty() && (!generalised || generalised->is_complete); }
  void note_completion(RequestSlot slot, const Status& outcome);
  /// Logs the call, which has `slot`. In the blocking form, it waits for the answer.
  void issue(const auto& call, RequestSlot slot, Form form) {
    slots.push_back(slot);
    issue_record({.call = call}, form);
  }

 private:
  void issue_record(live::Record record, Form form);
};

std::shared_ptr<Request> start_request(const Start& start, Form form = Form::nonblocking);

/// Waits or tests, as MPI does, and tells whether enough are done. It leaves them active.
bool complete(std::span<Request* const> requests, op::Wait::Until until, bool is_blocking);
/// Makes a request that is done inactive. Throws its error.
void conclude(Request& request);
/// Throws its error.
MessageStatus wait_for(Request& request);

inline MessageStatus run(const Start& start) {
  return wait_for(*start_request(start, Form::blocking));
}

/// The program has freed a request that is active.
void abandon(Request& request);
/// For MPI_Finalize.
void finish_abandoned();

}  // namespace tryst::mpi
