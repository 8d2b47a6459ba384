#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "protocols/config.hpp"
#include "protocols/state/descriptors.hpp"
#include "protocols/state/envelope.hpp"
#include "protocols/state/ids.hpp"
#include "sim/units.hpp"

namespace tryst {

/// The part of a long payload that goes through one of several NICs.
struct Stripe {
  std::uint16_t rail = 0;
  std::uint16_t rails = 1;
};

/// When a sender last wrote its bytes, which decides in whose cache they are.
enum class BufferAge : std::uint8_t {
  /// In the step before, as when a collective passes data on.
  just_written,
  /// Since it last sent them.
  rewritten,
  /// Not since then, so the receiver may still hold them.
  unchanged,
};

/// All that one node can tell another: a header, as on a real wire. The envelope's source and
/// `destination` are those of the message, whichever way the packet goes.
struct Packet {
  Envelope envelope;
  /// Of the whole message.
  Bytes bytes;
  Rank destination = 0;
  /// Of the send.
  std::uint32_t line = 0;
  /// Each end's handle, once it is known.
  RequestId send = no_id;
  RequestId receive = no_id;
  /// Which fragment of a pipeline, which Stripe, or which round of an agreement. In a slice, its
  /// size with the flags.
  std::uint32_t part = 0;
  std::uint8_t type_id = 0;
  std::uint8_t protocol_id = no_protocol;

  bool is_within_node : 1 = false;
  /// A NIC matched it, so NICs take its remaining steps.
  bool is_offloaded : 1 = false;
  bool was_unexpected : 1 = false;
  bool is_ready_send : 1 = false;
  /// An RMA access with a derived type.
  bool is_strided : 1 = false;
  /// The receiver owes the sender a credit for it.
  bool uses_eager_buffer : 1 = false;
  bool has_uncounted_hops : 1 = false;
  bool is_being_resent : 1 = false;
  BufferAge age : 2 = BufferAge::rewritten;
  /// The sender's buffer is, and the library knows it.
  bool is_on_gpu : 1 = false;

  static constexpr std::uint8_t no_protocol = 0xFF;

  const PacketType& type() const { return Catalogue<PacketType>::at(type_id); }
  const Protocol& protocol() const { return Catalogue<Protocol>::at(protocol_id); }
  Rank reader() const { return type().to == Side::receiver ? destination : envelope.source; }
  Rank writer() const { return type().to == Side::receiver ? envelope.source : destination; }

  Stripe stripe() const { return std::bit_cast<Stripe>(part); }

  Bytes fragment_size(const ProtocolConfig& config) const {
    if (is_on_gpu) return config.gpu_mpi.fragment_size;
    return is_within_node ? config.shared_memory.fragment_size : config.mpi.fragment_size;
  }

  Bytes share(Payload payload, const ProtocolConfig& config) const {
    if (payload == Payload::whole) return bytes;
    if (payload == Payload::none) return {};
    if (payload == Payload::fragment) {
      return std::min(fragment_size(config), bytes - fragment_size(config) * part);
    }
    if (payload == Payload::slice) return bytes;
    const Bytes head = std::min(bytes, config.nic.rendezvous_eager_size);
    if (payload == Payload::stripe) return (bytes - head + Bytes(stripe().rail)) / stripe().rails;
    return payload == Payload::head ? head : bytes - head;
  }
  Bytes carried(const ProtocolConfig& config) const { return share(type().payload, config); }
};

static_assert(sizeof(Packet) == 48);

/// What held a message up. A rank that waited for it shares its idle time out among these.
struct Delays {
  /// When both the send and the receive had been called.
  Time both_called;
  /// Lying unread when its next step could have been taken.
  Time stalled;
  /// On the network, beyond what an idle one would take.
  Time contention;
};

/// A packet with the stamps that explain waits. Nodes pass it on by value.
struct Message : Packet {
  /// When the packet's last byte arrived; until then, when it would on an idle network.
  Time arrival;
  Delays delays;
  /// Tells the packets under way apart, if the job has observers.
  std::uint32_t trace_id = no_id;
};

/// A message that has reached its reader's node, and waits there to be read or matched.
struct Arrival : Message {
  ArrivalId id = no_id;
  ArrivalId next = no_id;
  /// While unexpected on a NIC: the generation of list entries that it holds one of.
  std::uint32_t nic_generation = 0;
  bool is_unmatched_envelope = false;

  Envelope as_posted() const { return envelope; }
};

}  // namespace tryst
