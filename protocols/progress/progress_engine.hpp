#pragma once

#include "protocols/matching/matcher.hpp"
#include "protocols/nccl/streams.hpp"
#include "protocols/schedules/schedule_runner.hpp"
#include "protocols/transport/nics.hpp"

namespace tryst {

/// Reads the packets whose subject is a failure.
class FailureReader {
 public:
  virtual ~FailureReader() = default;
  virtual void read(Processor& processor, const Message& message) = 0;
};

/// Decides who takes a protocol's next step, and when. A NIC acts at once. All else lies in the
/// rank's inbox until a thread in a polling call, or a progress thread, drains it.
class ProgressEngine {
 public:
  ProgressEngine(Nodes& nodes, const Cpus& cpus, WakeUps& wake_ups, const Transport& transport,
                 const Nics& nics, ProtocolEngine& protocols, Matcher& matcher,
                 ScheduleRunner& schedules, LaneRunner& lanes, Observers& observers)
      : nodes_(nodes),
        cpus_(cpus),
        wake_ups_(wake_ups),
        transport_(transport),
        nics_(nics),
        protocols_(protocols),
        matcher_(matcher),
        schedules_(schedules),
        lanes_(lanes),
        observers_(observers) {}

  void set_failure_reader(FailureReader& reader) { failure_reader_ = &reader; }

  /// A packet for the process has come, from the network or through shared memory.
  void arrive(ProcessIndex process, Message& message);
  void leave_for_software(ProcessIndex process, const Message& message) {
    wake_ups_.leave_in_inbox(process, keep(message));
  }
  /// A packet that completes its send has left the NIC.
  void report_sent(Message& message);

  /// Reads all that has arrived, and starts the steps of schedules that were waiting for it.
  void drain(Processor& processor);

 private:
  Arrival& keep(const Message& message) {
    Arrival& arrival = nodes_.arrivals.acquire();
    static_cast<Message&>(arrival) = message;
    arrival.nic_generation = 0;
    arrival.is_unmatched_envelope = message.type().is_envelope();
    return arrival;
  }
  [[gnu::noinline]] void read_on_nic(Message& message);
  void read(Processor& processor, Arrival& message);

  Nodes& nodes_;
  const Cpus& cpus_;
  WakeUps& wake_ups_;
  const Transport& transport_;
  const Nics& nics_;
  ProtocolEngine& protocols_;
  Matcher& matcher_;
  ScheduleRunner& schedules_;
  LaneRunner& lanes_;
  Observers& observers_;
  FailureReader* failure_reader_ = nullptr;
};

}  // namespace tryst
