#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "protocols/state/message.hpp"
#include "sim/containers/flat_map.hpp"

namespace tryst {

/// One direction of one channel between two world ranks. Its slices keep their order.
struct ConnectionKey {
  CommId comm = CommId::world;
  Rank source = 0;
  Rank destination = 0;
  Tag channel = 0;

  static ConnectionKey of(const Packet& slice) {
    return {slice.envelope.context.comm, slice.envelope.source, slice.destination,
            slice.envelope.tag};
  }

  friend bool operator==(const ConnectionKey&, const ConnectionKey&) = default;

  struct Hash {
    std::size_t operator()(const ConnectionKey& key) const {
      return mix_bits(pair_key(key.source, key.destination)) +
             pair_key(static_cast<std::uint32_t>(key.comm), key.channel);
    }
  };
};

/// A slice in its receiver's buffer. With a flag in each line, it can be read while it comes in.
struct Slice {
  Message message;
  Time last_byte;
};

/// Gives a sender back the slots of a slice that has been read.
struct SlotCredit {
  ConnectionKey connection;
  std::int32_t steps = 0;
  /// As in the Delays of the lane that has read it.
  Time both_called;
};

/// The two ends of a connection, each kept by its own node. At most one lane waits at an end.
struct SendingEnd {
  std::int32_t steps_taken = 0;
  /// When the last slice was handed on.
  Time latest;
  std::uint32_t waiter = no_id;
};

struct ReceivingEnd {
  std::vector<Slice> slices;
  std::uint32_t waiter = no_id;
};

template <class End>
using ConnectionEnds = std::unordered_map<ConnectionKey, End, ConnectionKey::Hash>;

}  // namespace tryst
