#pragma once

#include <cstdint>

#include "protocols/core/message.hpp"
#include "sim/flat_map.hpp"
#include "sim/local_pool.hpp"

namespace tryst {

/// Restores the order of sending among the packets from one rank to another.
///
/// That takes a look-up at each end. So packets are only numbered for as long as the network itself
/// keeps them all in order, and chained by pair from the first one that could overtake.
class PacketOrder {
 public:
  explicit PacketOrder(LocalPool<Message>& messages) : messages_(messages) {}

  void join(Message& message, bool may_overtake) {
    if (may_overtake && !is_chaining_) start_chaining();
    message.is_in_order = true;
    if (is_chaining_) {
      chain(message);
    } else {
      message.next = serial_++;
    }
  }

  /// Calls `deliver` for the packet that has arrived, and for those that it was holding back,
  /// unless it has overtaken one itself.
  void leave(Message& arrived, auto&& deliver) {
    if (arrived.has_predecessor) {
      arrived.overtook_predecessor = true;
      return;
    }
    for (Message* message = &arrived; message != nullptr;) {
      Message* next = is_chaining_ ? unchain(*message) : nullptr;
      message->is_in_order = false;
      deliver(*message);
      message = next && next->overtook_predecessor ? next : nullptr;
    }
  }

 private:
  [[gnu::noinline]] void start_chaining();
  void chain(Message& message);
  /// Returns its successor, if it has one.
  Message* unchain(const Message& message);

  LocalPool<Message>& messages_;
  bool is_chaining_ = false;
  std::uint32_t serial_ = 0;
  FlatMap<MessageId> newest_by_pair_;
};

}  // namespace tryst
