#pragma once

#include <cstdint>
#include <string_view>

#include "protocols/core/message.hpp"
#include "protocols/job_result.hpp"

namespace tryst {

class Turn;

/// The two ends of a message. For RMA, the origin is the sender.
enum class Side : std::uint8_t { sender, receiver };

/// One kind of packet in a protocol, or of notice from a NIC to its own host.
struct Packet {
  enum class Reader : std::uint8_t {
    /// Whoever matched the message: software, or the NIC if it is offloaded.
    matcher,
    /// The NIC, whatever the host is doing, as in an RDMA read.
    nic,
    /// Software, at no cost: it finds a flag set.
    flag,
  };

  std::string_view name;
  Side to = Side::receiver;
  /// It has payload or may have, and so queues like data even on a separate control channel.
  bool is_data = false;
  /// The send is complete once this packet has left, or fits the socket buffer.
  bool completes_send = false;
  Reader reader = Reader::matcher;
  /// What its time under way counts as.
  Reason in_transit = Reason::transfer;
  /// Null for an envelope, which goes to the matcher.
  void (*on_read)(Turn&) = nullptr;

  constexpr bool is_envelope() const { return on_read == nullptr; }
};

inline Rank reader_of(const Message& message) {
  return message.packet->to == Side::receiver ? message.destination : message.envelope.source;
}

inline Rank writer_of(const Message& message) {
  return message.packet->to == Side::receiver ? message.envelope.source : message.destination;
}

/// A way to move a message. Its steps say what is sent and what completes; who takes each step,
/// and when, is not their concern.
struct Protocol {
  std::string_view name;
  /// For the deadlock report: what a send has done and waits for until it is matched.
  std::string_view unmatched_state;
  /// The send is complete after its first step, and so needs no request.
  bool completes_at_once = false;
  /// An unexpected payload is kept in a buffer, and must be copied out of it.
  bool buffers_unexpected = false;
  void (*on_send)(Turn&) = nullptr;
  void (*on_match)(Turn&) = nullptr;
};

namespace protocol {

extern const Protocol eager;
extern const Protocol eager_synchronous;
extern const Protocol eager_long;
extern const Protocol put;
extern const Protocol get;
extern const Protocol pipelined;

extern const Protocol shared_eager;
extern const Protocol single_copy;
extern const Protocol double_copy;

extern const Protocol rma_put;
extern const Protocol rma_get;
extern const Protocol rma_accumulate;
extern const Protocol rma_lock_shared;
extern const Protocol rma_lock_exclusive;
extern const Protocol rma_unlock;

}  // namespace protocol

}  // namespace tryst
