#pragma once

#include <cstdint>

#include "protocols/core/envelope.hpp"
#include "protocols/core/ids.hpp"
#include "sim/prefetch.hpp"
#include "sim/units.hpp"

namespace tryst {

struct Packet;
struct Protocol;

/// What held a message up. A rank that waited for it shares its idle time out among these.
struct Delays {
  /// When both the send and the receive had been called.
  Time both_called;
  /// Lying unread when its next step could have been taken.
  Time stalled;
  /// On the network, beyond what an idle one would take.
  Time contention;
};

/// One transfer from its first packet to its last. It has one packet under way at a time; a
/// protocol that needs several makes copies of it.
struct alignas(cache_line) Message {
  MessageId id = no_id;
  Envelope envelope;
  Rank destination = 0;
  /// Of the send.
  std::uint32_t line = 0;
  RequestId send = no_id;
  RequestId receive = no_id;
  const Protocol* protocol = nullptr;
  /// On its way, or waiting to be read or matched. Null once the message is over.
  const Packet* packet = nullptr;
  Bytes bytes;
  /// The part of the payload in `packet`.
  Bytes carried;

  /// When the packet's last byte arrived; until then, when it would on an idle network.
  Time arrival;
  /// On an idle network: until the packet's first byte, and from its first to its last.
  Time latency;
  Time serialisation;
  Delays delays;

  /// Its successor in a PacketOrder while it is on the network, and then in an inbox.
  MessageId next = no_id;
  /// Which fragment a pipeline has reached.
  std::uint32_t fragment = 0;
  /// While unexpected on a NIC: the generation of list entries that it holds one of.
  std::uint32_t nic_generation = 0;

  bool is_within_node : 1 = false;
  /// A NIC matched it, so NICs take its remaining steps.
  bool is_offloaded : 1 = false;
  bool was_unexpected : 1 = false;
  bool is_ready_send : 1 = false;
  bool holds_eager_buffer : 1 = false;
  bool has_uncounted_hops : 1 = false;
  /// These three belong to PacketOrder.
  bool is_in_order : 1 = false;
  bool has_predecessor : 1 = false;
  bool overtook_predecessor : 1 = false;
  bool is_being_resent : 1 = false;
};

static_assert(sizeof(Message) == 2 * cache_line);

}  // namespace tryst
