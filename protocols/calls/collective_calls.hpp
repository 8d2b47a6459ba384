#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "collectives/planner.hpp"
#include "protocols/calls/collective_log.hpp"
#include "protocols/calls/communicator_factory.hpp"
#include "protocols/progress/waits.hpp"

namespace tryst {

/// Collectives, the calls that are built on one, and stages that are given outright.
class CollectiveCalls {
 public:
  CollectiveCalls(const SourceMap& source, CommunicatorFactory& factory, Planner& planner,
                  Planner* unreported_planner, CollectiveLog& log,
                  ProgressThreads& progress_threads, ScheduleRunner& schedules, Waits& waits,
                  GpuMemory& gpu, Streams& streams)
      : source_(source),
        factory_(factory),
        planner_(planner),
        unreported_planner_(unreported_planner),
        log_(log),
        progress_threads_(progress_threads),
        schedules_(schedules),
        waits_(waits),
        gpu_(gpu),
        streams_(streams) {}

  /// A persistent collective joins once, and starts many times.
  Context join(const Thread& thread, const op::Collective& call) { return log_.join(thread, call); }
  Request& start(Thread& thread, const op::Collective& call, Context context);

  bool run(Thread& thread, const op::Collective& call);
  bool run(Thread& thread, const op::RunStage& call);
  /// As part `part` of a call named `purpose`.
  bool barrier(Thread& thread, std::uint8_t part, CommId comm, std::string_view purpose);

  bool create_communicator(Thread& thread, Batch& batch, const op::CreateCommunicator& call);
  /// The nonblocking form.
  Request& start_duplicate(Thread& thread, Batch& batch, const op::CreateCommunicator& call);

 private:
  ScheduleRunner::Plan plan(const Thread& thread, const CollectiveCall& call, Context context,
                            Form form = Form::blocking);
  /// Also copies to the host what the collective needs there.
  [[gnu::noinline]] ScheduleRunner::Plan plan_on_gpu(Thread& thread, const CollectiveCall& call,
                                                     Context context, Form form);
  Rank member(const Thread& thread, CommId comm) const {
    return factory_.communicators()[comm].from_world(thread.rank);
  }

  const SourceMap& source_;
  CommunicatorFactory& factory_;
  Planner& planner_;
  Planner* unreported_planner_;
  CollectiveLog& log_;
  ProgressThreads& progress_threads_;
  ScheduleRunner& schedules_;
  Waits& waits_;
  GpuMemory& gpu_;
  Streams& streams_;
  std::shared_ptr<const CollectiveCall> barrier_ = std::make_shared<CollectiveCall>();
  std::shared_ptr<const CollectiveCall> agree_on_context_ =
      std::make_shared<CollectiveCall>(exchange_of({}));
  std::shared_ptr<const CollectiveCall> gather_keys_ =
      std::make_shared<CollectiveCall>(exchange_of({.gathers_keys = true}));
};

}  // namespace tryst
