#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/event_queue.hpp"
#include "sim/units.hpp"
#include "topology/ids.hpp"

namespace tryst {

/// A process's attachment to the network. Its `slot` on the node picks among the node's NICs.
struct Port {
  std::int32_t node = 0;
  std::int32_t slot = 0;
};

enum class Lane : std::uint8_t {
  /// Shares bandwidth, and leaves after earlier data between the same two ports.
  data,
  /// For a few bytes that pass the data queued at the sender. It still observes the NIC's gap.
  control,
};

/// Bytes to move between two different nodes. Transfers may be delivered in any order.
struct Transfer {
  Port source;
  Port destination;
  Bytes bytes;
  Lane lane = Lane::data;
  /// Given to both handlers, which are never called from within `Network::send`.
  std::uint32_t token = 0;
  /// Called when the last byte has arrived.
  EventQueue::Handler on_delivered = EventQueue::Handler::none;
  /// If set, called before `on_delivered`, once at most `buffer` bytes are still to leave, counting
  /// this transfer and those ahead of it between the same two ports.
  EventQueue::Handler on_sent = EventQueue::Handler::none;
  Bytes buffer;
};

/// What a transfer would meet on an idle network.
struct IdlePassage {
  /// Switch-to-switch links on a minimal route.
  int hops = 0;
  /// Until the first byte arrives.
  Time latency;
  /// From the first byte to the last.
  Time serialisation;
};

struct LinkLoad {
  /// Such as "node 3 -> switch (0,3)".
  std::string name;
  Bytes bytes;
  Rate bandwidth;
  LinkId id = 0;
};

/// A model of how long transfers take. Several jobs may share one.
class Network {
 public:
  virtual ~Network() = default;

  /// Hands a transfer to the source's NIC, at the event queue's present time.
  virtual IdlePassage send(const Transfer& transfer) = 0;

  /// Whether transfers on the data lane between two ports are also delivered in order.
  virtual bool keeps_data_in_order() const { return false; }

  /// Up to `count` of the links that the model contends for, those busy longest first.
  virtual std::vector<LinkLoad> busiest_links(std::size_t count) const = 0;
};

}  // namespace tryst
