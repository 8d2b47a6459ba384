#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

#include "sim/kernel/event.hpp"
#include "sim/units.hpp"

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

/// Bytes to move between two different nodes.
struct Transfer {
  Port source;
  Port destination;
  Bytes bytes;
  /// It counts as sent once at most so many bytes are still to leave, counting this transfer and
  /// those ahead of it between the same two ports.
  Bytes buffer;
  /// How much later it arrives for its way between memory and NIC. Fetches overlap.
  Time fetch_latency;
  /// The logical process of the destination's node.
  LpId receiver = 0;
  Lane lane = Lane::data;
  /// It is delivered after the earlier ordered transfers between the same two ports.
  bool is_ordered = false;
  /// The sender wants to know when it has been sent.
  bool reports_sent = false;
  /// Its bytes count towards the busiest links.
  bool is_reported = true;
};

/// What a transfer would meet on an idle network.
struct IdlePassage {
  /// Switch-to-switch links on a minimal route.
  int hops = 0;
  /// Until the first byte arrives.
  Time latency;
  /// From the first byte to the last.
  Time serialisation;
  Rate rate;
};

/// What the sender has to tell the receiver. The network carries it by value, and never looks in.
struct [[gnu::may_alias]] Parcel {
  static constexpr std::size_t capacity = 88;

  template <class Contents>
  static Parcel of(const Contents& contents) {
    static_assert(std::is_trivially_copyable_v<Contents> && sizeof(Contents) <= capacity);
    Parcel parcel;
    new (parcel.bytes.data()) Contents(contents);
    return parcel;
  }

  /// The same without a copy, for contents that fill it.
  template <class Contents>
  static const Parcel& around(const Contents& contents) {
    static_assert(std::is_trivially_copyable_v<Contents> && sizeof(Contents) == capacity);
    return reinterpret_cast<const Parcel&>(contents);
  }

  template <class Contents>
  Contents& open() {
    return *std::launder(reinterpret_cast<Contents*>(bytes.data()));
  }

  alignas(8) std::array<std::byte, capacity> bytes;
};

/// The phases of the events by which the network speaks to a node, which come before its own.
namespace network_event {
/// Carries a FirstByte, for `Network::eject`.
inline constexpr Phase first_byte = 1;
/// These two carry the Parcel: to the receiver, and back to a sender that has asked.
inline constexpr Phase delivered = 2;
inline constexpr Phase sent = 3;
inline constexpr Phase last = sent;
}  // namespace network_event

struct FirstByte {
  Parcel parcel;
  /// Before the receiver's NIC has had its say.
  Time last_byte;
};

}  // namespace tryst
