#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "protocols/core/agent.hpp"
#include "protocols/core/message.hpp"
#include "protocols/core/request.hpp"
#include "protocols/wire/packet_order.hpp"
#include "protocols/wire/protocol.hpp"
#include "sim/event_queue.hpp"
#include "sim/resource.hpp"

namespace tryst {

/// What differs between the network and shared memory, as software sees it.
struct PathCosts {
  Time send_overhead;
  Time recv_overhead;
  Bytes eager_limit;
};

/// Carries packets over the network or through shared memory, and hands them to the progress
/// engine. Envelopes between two ranks keep their order; on a shared channel, all packets do.
class Transport {
 public:
  explicit Transport(Engine& engine);

  const PathCosts& costs(const Message& message) const {
    return message.is_within_node ? shared_memory_ : network_;
  }

  /// Sends `message.packet`, when the agent has paid for it.
  void send(Agent& agent, Message& message);
  /// Has the sender send a dropped packet again, once the agent's word has reached it.
  void resend(const Agent& agent, Message& message);
  /// Puts the message in the inbox of the agent's own rank, at its clock or `after` that.
  void leave_notice(const Agent& agent, Message& message, const Packet& notice, Time after = {});

  /// Completes the request at `time`, through a notice: for work that goes on beside the CPU.
  void complete_at(const Agent& agent, const Request& request, Time time);

  /// Packets and notices, so far.
  std::int64_t departures() const { return departures_; }
  std::int64_t arrivals() const { return arrivals_; }

  /// The events of packets. Their tokens are the messages' ids.
  EventQueue::Handler departure_event() const { return enter_network_; }
  std::array<EventQueue::Handler, 2> arrival_events() const {
    return {leave_network_, cross_shared_memory_};
  }

 private:
  /// A rank's latest run of data to one peer.
  struct Stream {
    SerialResource idle_nic;
    Rank peer = no_peer;
  };

  void enter_network(MessageId id);
  /// On an idle network. Waiting behind one's own data to the same peer is not contention.
  Time start_behind_own_data(const Message& message);
  void on_sent(MessageId id);
  void add_fetch_latency(MessageId id);
  void leave_network(MessageId id);
  void deliver(Message& message);
  void cross_shared_memory(MessageId id);
  void deliver_notice(MessageId id);

  Engine& engine_;
  PathCosts network_;
  PathCosts shared_memory_;
  EventQueue::Handler enter_network_, on_sent_, add_fetch_latency_, leave_network_,
      cross_shared_memory_, deliver_notice_;
  PacketOrder order_;
  std::vector<Stream> streams_;
  bool network_keeps_order_;
  std::int64_t departures_ = 0;
  std::int64_t arrivals_ = 0;
};

}  // namespace tryst
