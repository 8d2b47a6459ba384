#pragma once

#include <cstdint>

#include "protocols/config.hpp"
#include "protocols/host/cpus.hpp"
#include "protocols/state/message.hpp"
#include "protocols/state/observer.hpp"
#include "protocols/state/tally.hpp"
#include "protocols/transport/nics.hpp"
#include "sim/kernel/scheduler.hpp"

namespace tryst {

/// What differs between the network and shared memory, as software sees it.
struct PathCosts {
  Time send_overhead;
  Time recv_overhead;
  Bytes eager_limit;
};

/// How a processor passes a message on: to its NIC, through shared memory, or to its own rank.
class Transport {
 public:
  Transport(const ProtocolConfig& config, Scheduler& scheduler, const Cpus& cpus, Nics& nics,
            Tally& tally, Observers& observers);

  const PathCosts& costs(const Packet& packet) const {
    return packet.is_within_node ? shared_memory_ : network_;
  }

  /// Sends the message as a packet of that type, when the processor has paid for it.
  void send(Processor& processor, Message& message, const PacketType& type);
  /// Puts it in the inbox of the processor's own rank, at its clock or `after` that.
  [[gnu::noinline]] void leave_notice(const Processor& processor, Message message,
                                      const PacketType& type, Time after = {});
  /// Has `sender`, another node, send a dropped packet again at `time`.
  void ask_again(const Processor& processor, Message message, LpId sender, Time time);

  /// Packets and notices that this shard has sent, and that have come to it.
  std::int64_t departures() const { return departures_; }
  std::int64_t arrivals() const { return arrivals_; }
  void count_departure() { ++departures_; }
  void count_arrival() { ++arrivals_; }
  /// Counts a packet whose sender sees to its delivery, and tells the observers.
  void pass_on(const Processor& processor, Message& message) {
    ++departures_;
    if (observers_.are_watching()) [[unlikely]] {
      tell_observers(processor, message);
    }
  }

 private:
  [[gnu::noinline]] void tell_observers(const Processor& processor, Message& message);

  const ProtocolConfig& config_;
  Scheduler& scheduler_;
  const Cpus& cpus_;
  Nics& nics_;
  Tally& tally_;
  Observers& observers_;
  PathCosts network_;
  PathCosts shared_memory_;
  std::int64_t departures_ = 0;
  std::int64_t arrivals_ = 0;
};

}  // namespace tryst
