#pragma once

#include <memory>

#include "protocols/calls/interpreter.hpp"
#include "protocols/failures/fault_tolerance.hpp"
#include "sim/kernel/scheduler.hpp"

namespace tryst {

/// What all the shards of a job are built on. None of it changes within a window, but for the
/// program, the tree and the network, which keep each shard's state apart, and the factory.
struct JobSetting {
  const Workload& workload;
  const ProtocolConfig& config;
  const CollectiveConfig& collectives;
  const Directory& directory;
  NodeTree& tree;
  const NicAffinity& affinity;
  const FailureDetector& detector;
  const Detours* noise = nullptr;
  std::uint64_t seed = 0;
  /// For the SpinDetector.
  std::int64_t patience = 0;
  Program& program;
  Network& network;
  CommunicatorFactory& factory;
  Observers& observers;
  const MatchListener& on_match;
};

/// The MPI library for the nodes that one thread runs. It wires the parts together, lowest first,
/// and hands each event to the one that it is for. No part knows of it.
class Shard final : public EventHandler {
 public:
  Shard(const JobSetting& job, int number, Scheduler& scheduler);

  void handle(Event& event) override;

 private:
  void arrive(Message& message);
  void resume(const WakeUp& wake_up);
  void resume(Thread& thread);
  [[gnu::noinline]] void handle_rare(Event& event);
  std::unique_ptr<Matcher> make_matcher();
  ProcessIndex reader_of(const Packet& packet) const;

  const JobSetting job_;
  const ProtocolConfig& config_ = job_.config;
  const SourceMap source_ = job_.workload.source();
  const Communicators& communicators_ = job_.factory.communicators();
  Observers& observers_ = job_.observers;
  Scheduler& scheduler_;

 public:
  Nodes nodes;
  Tally tally;

  Cpus cpus{config_.mpi, job_.noise, job_.directory, observers_};
  HostMemory memory{
      config_, job_.tree, cpus, scheduler_, tally, nodes.size(), job_.directory.node_extent()};
  GpuLinks gpu_links{source_, config_.gpu, job_.directory};
  GpuMemory gpu_memory{config_, job_.directory, job_.tree, gpu_links, cpus, scheduler_};
  LibraryLock lock{config_.mpi, cpus};
  ProgressThreads progress_threads{config_.mpi, nodes, scheduler_};
  WakeUps wake_ups{nodes, scheduler_, cpus, progress_threads, config_.mpi.wakeup_jitter, job_.seed};
  Requests requests{nodes, wake_ups, observers_};

  Nics nics{config_, job_.directory, job_.tree, job_.affinity, job_.network,
            nodes,   scheduler_,     tally,     observers_};
  Transport transport{config_, scheduler_, cpus, nics, tally, observers_};
  EagerBuffers eager_buffers{config_.mpi.eager_buffer, job_.directory, nics, scheduler_,
                             nodes.size()};
  ProtocolEngine protocols{{config_, cpus, memory, gpu_memory, requests, transport, nics, tally},
                           eager_buffers,
                           job_.directory,
                           observers_};
  std::unique_ptr<Matcher> matcher = make_matcher();
  SwitchUplinks switch_uplinks{{config_, job_.collectives.switches, job_.network.idle(),
                                job_.directory, job_.affinity, communicators_, cpus, requests,
                                tally, observers_}};
  ScheduleRunner schedules{
      communicators_, nodes,    cpus,           memory,     requests,
      protocols,      *matcher, switch_uplinks, observers_, config_.mpi.collective_setup};
  Streams streams{{source_, config_, job_.directory, communicators_, nodes, scheduler_, cpus,
                   gpu_links, nics, transport, tally, observers_},
                  requests};

  ProgressEngine progress{nodes,     cpus,     wake_ups,  transport,       nics,
                          protocols, *matcher, schedules, streams.lanes(), observers_};
  SpinDetector spins{nodes, job_.program, job_.patience};
  Waits waits{config_.mpi.poll_cost, nodes, cpus, wake_ups, progress, spins, observers_};

  RequestSlots slots{nodes.size()};
  Planner planner{job_.collectives, job_.directory.localities()};
  /// Outside the region that is measured, so that its choices are not reported.
  std::unique_ptr<Planner> unreported_planner =
      job_.workload.region.empty()
          ? nullptr
          : std::make_unique<Planner>(job_.collectives, job_.directory.localities());
  CollectiveLog collective_log{nodes, scheduler_};
  ComputeCalls computing{cpus,  progress_threads, requests,    protocols,
                         waits, observers_,       nodes.size()};
  MessageCalls messages{
      communicators_, config_.mpi.copy_bandwidth, memory, requests, protocols, *matcher, waits,
      streams};
  CompletionCalls completions{config_.mpi, nodes, cpus, waits, slots, messages};
  CollectiveCalls collectives{source_,        job_.factory,     planner,   unreported_planner.get(),
                              collective_log, progress_threads, schedules, waits,
                              gpu_memory,     streams};
  RmaCalls rma{source_, job_.factory, requests, protocols, waits, collectives};
  Calls calls{{computing, messages, completions, collectives, rma}, requests, slots};
  RegionMeter regions{job_.workload.region, nodes.size()};
  Interpreter interpreter{source_,      config_.nic.matching == NicMatching::software,
                          job_.program, nodes,
                          wake_ups,     progress_threads,
                          lock,         waits,
                          calls,        regions,
                          observers_};

  Messenger messenger{job_.directory, transport};
  FailedGroups failed_groups{communicators_};
  Revocations revocations{communicators_, job_.detector, messenger};
  Agreements agreements{source_, job_.factory, failed_groups, messenger, requests};
  FailureRules failure_rules{communicators_, job_.detector, failed_groups,
                             revocations,    nodes,         slots};
  FailedCalls failed_calls{source_,  job_.detector, failure_rules, nodes,     slots,
                           requests, *matcher,      schedules,     observers_};
  FaultTolerance faults{{failed_groups, revocations, agreements, failed_calls},
                        job_.directory,
                        job_.detector,
                        nodes,
                        progress_threads,
                        wake_ups,
                        requests,
                        transport,
                        nics,
                        waits,
                        interpreter,
                        observers_};
};

}  // namespace tryst
