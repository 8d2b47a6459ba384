#pragma once

#include <string>
#include <string_view>

#include "protocols/failures/failure_rules.hpp"
#include "protocols/schedules/schedule_runner.hpp"

namespace tryst {

/// Ends the calls that cannot succeed, and gives up their requests.
class FailedCalls {
 public:
  FailedCalls(const SourceMap& source, const FailureDetector& detector, const FailureRules& rules,
              Nodes& nodes, RequestSlots& slots, Requests& requests, Matcher& matcher,
              ScheduleRunner& schedules, const Observers& observers)
      : source_(source),
        detector_(detector),
        rules_(rules),
        nodes_(nodes),
        slots_(slots),
        requests_(requests),
        matcher_(matcher),
        schedules_(schedules),
        observers_(observers) {}

  /// For a call that is about to start, and for one that has nothing left to do but wait. Each
  /// tells whether it has failed, and throws InputError if the program cannot be told.
  bool fail_at_start(Thread& thread, Batch& batch, const Operation& operation);
  bool fail_when_blocked(Thread& thread, Batch& batch);

  /// Its receives would hold on to list entries that the node's other ranks need.
  void withdraw_receives(ProcessIndex dead);
  bool has_any() const { return has_any_; }

 private:
  /// Ends the call and its batch.
  void fail(Thread& thread, Batch& batch, const Operation& operation, Failure failure);
  /// Also lists their slots in the batch.
  void give_up_requests(Thread& thread, Batch& batch, const Operation& operation);
  void give_up(Request& request);
  void give_up_run(ProcessIndex process, RunId run);

  const SourceMap& source_;
  const FailureDetector& detector_;
  const FailureRules& rules_;
  Nodes& nodes_;
  RequestSlots& slots_;
  Requests& requests_;
  Matcher& matcher_;
  ScheduleRunner& schedules_;
  const Observers& observers_;
  bool has_any_ = false;
};

}  // namespace tryst
