#pragma once

#include <cstdint>

#include "protocols/state/descriptors.hpp"
#include "protocols/state/envelope.hpp"
#include "protocols/state/ids.hpp"
#include "sim/units.hpp"

namespace tryst {

/// Why a receive was left to software by a NIC that can match.
enum class Fallback : std::uint8_t {
  none,
  below_threshold,
  derived_type,
  wildcard_source,
  interface_inactive,
  message_came_first,
  list_full,
  earlier_software_receive,
  software_mode,
  gpu_buffer,
};

/// An operation that has started and that somebody may wait for.
struct Request {
  enum class Kind : std::uint8_t {
    unused,
    send,
    receive,
    schedule,
    device,
    access,
    lock,
    agreement,
    /// A sum that the switches form.
    aggregation,
    /// A collective of NCCL.
    kernel,
    /// It had failed before it could start: for the death of its peer, or if none by a revoke.
    stillborn,
  };

  static constexpr std::uint16_t no_waiter = 0xFFFF;

  /// With the peer as its source, also in a send. A receive's is what it asks for and, once
  /// matched, what it got.
  Envelope envelope{.source = no_peer};
  Bytes bytes;
  Time posted_at;
  RequestId id = no_id;
  RequestId next = no_id;
  ProcessIndex process = 0;
  std::uint32_t line = 0;
  /// The schedule that it is a step of, if any.
  RunId run = no_id;
  /// The index of that step; for a whole schedule, its run; and otherwise the call's buffer.
  std::uint32_t operand = 0;
  /// The number of the thread that waits for it.
  std::uint16_t waiter = no_waiter;
  /// Slots of a pipeline that still have fragments to carry, or stripes still to come.
  std::uint16_t open_parts = 0;

  Kind kind = Kind::unused;
  /// Of a send.
  std::uint8_t protocol_id = 0;
  Fallback fallback : 6 = Fallback::none;
  bool holds_nic_entry : 1 = false;
  bool is_nccl : 1 = false;
  bool is_done : 1 = false;
  bool is_cancelled : 1 = false;
  bool is_strided : 1 = false;
  /// Nobody will ask for its status, so it is released on completion.
  bool is_detached : 1 = false;
  /// Of a receive or an access of MPI.
  bool is_on_gpu : 1 = false;
  bool lacked_eager_buffer : 1 = false;
  bool hides_any_source : 1 = false;
  bool hides_any_tag : 1 = false;

  /// A world rank, or any_source.
  Rank peer() const { return envelope.source; }
  const Protocol& protocol() const { return Catalogue<Protocol>::at(protocol_id); }
  Envelope as_posted() const {
    return HiddenWildcards{hides_any_source, hides_any_tag}.restore(envelope);
  }
};

static_assert(sizeof(Request) == 64);

/// `member` is a rank of `comm`, or any_source.
inline Envelope envelope_for(const Communicator& comm, std::uint32_t call, Rank member, Tag tag) {
  return {{comm.id(), call}, member == any_source ? any_source : comm.to_world(member), tag};
}

}  // namespace tryst
