#pragma once

#include <memory>
#include <vector>

#include "protocols/host/host_memory.hpp"
#include "protocols/host/requests.hpp"
#include "protocols/matching/matcher.hpp"
#include "protocols/switches/switch_uplinks.hpp"
#include "workload/communicator.hpp"

namespace tryst {

/// Executes the schedules of collectives and GOAL files. Only software starts a step, so a schedule
/// stands still while nobody makes progress in its rank.
class ScheduleRunner {
 public:
  struct Plan {
    Schedule schedule;
    Context context;
    /// If set, the run keeps it for the schedule.
    std::shared_ptr<const CollectiveCall> call;
    /// If set, it comes before the schedule's stages, and must outlive the run.
    const Stage* first_stage = nullptr;
    /// Above zero, the steps run on that many CPUs of their own, and the rank only reads arrivals.
    int own_cpus = 0;
    bool is_strided = false;
    /// The size of the call's buffers, if `needs_working_sets`.
    Bytes working_set;
    /// As in ScheduleRun::Extras.
    bool is_on_gpu = false;
    Bytes staged_result;
  };

  ScheduleRunner(const Communicators& communicators, Nodes& nodes, const Cpus& cpus,
                 HostMemory& memory, Requests& requests, ProtocolEngine& protocols,
                 Matcher& matcher, SwitchUplinks& switches, const Observers& observers,
                 Time collective_setup)
      : communicators_(communicators),
        nodes_(nodes),
        cpus_(cpus),
        memory_(memory),
        requests_(requests),
        protocols_(protocols),
        matcher_(matcher),
        switches_(switches),
        observers_(observers),
        collective_setup_(collective_setup) {}

  bool needs_working_sets() const { return memory_.has_caches(); }

  /// These start what they can at once. The request completes with the last step; a main thread
  /// that starts a blocking one is left watching the run itself.
  Request& start(Processor& processor, Plan plan);
  void start_blocking(Thread& main, Plan plan);

  /// Starts no more steps of the run.
  void abandon(RunId id) const;

  /// Goes on with the schedules of the processor's rank that have a step to start.
  void advance_ready(Processor& processor, Process& process);

 private:
  ScheduleRun& create(Processor& processor, Plan plan);
  static bool begin(ScheduleRun& run, const Stage* stage);
  void advance(Processor& processor, ScheduleRun& run);
  /// These return false after a computation, since what has arrived during it is read before the
  /// next step is chosen. The first is for a run with no extras.
  bool start_in_turn(Processor& processor, ScheduleRun& run);
  [[gnu::noinline]] bool start_free_steps(Processor& processor, ScheduleRun& run);
  [[gnu::noinline]] void start_on_own_cpus(const Processor& processor, ScheduleRun& run);
  [[gnu::noinline]] void end(Processor& processor, ScheduleRun& run);
  /// Returns the request that the step waits for, if any.
  Request* perform(Processor& cpu, const ScheduleRun& run, const Step& step);

  [[gnu::noinline]] Request* perform_on_gpu(Processor& cpu, const ScheduleRun& run,
                                            const Step& step);
  Envelope envelope_of(const ScheduleRun& run, const Step& step) const {
    return envelope_for(communicators_[run.context.comm], run.context.call, step.peer, step.tag);
  }
  Request* receive(Processor& cpu, const ScheduleRun& run, const Step& step, bool is_on_gpu);

  const Communicators& communicators_;
  Nodes& nodes_;
  const Cpus& cpus_;
  HostMemory& memory_;
  Requests& requests_;
  ProtocolEngine& protocols_;
  Matcher& matcher_;
  SwitchUplinks& switches_;
  const Observers& observers_;
  Time collective_setup_;
  /// In which one schedule after another writes its next stage.
  std::vector<Step> spare_steps_;
};

}  // namespace tryst
