#pragma once

#include "protocols/wire/protocol_engine.hpp"

namespace tryst {

/// One end of a message, as a protocol's step sees it: all that the step can do. Work that only a
/// CPU pays for is free to a NIC, and what only software can finish is left for it as a notice.
class Endpoint {
 public:
  Endpoint(ProtocolEngine::Means& means, Processor& processor, Message& message)
      : means_(means), processor_(processor), message_(message) {}

  Message& message() const { return message_; }
  const ProtocolConfig& config() const { return means_.config; }
  Time clock() const { return processor_.clock; }
  /// When the packet began to arrive, had it come at the full rate.
  Time first_byte_time() const {
    return message_.arrival - means_.nics.idle_passage(message_).serialisation;
  }
  /// How many NICs both nodes have.
  std::uint16_t rails() const { return means_.nics.rails(message_); }
  /// This must be that side.
  Request& request(Side side) const {
    return means_.requests[side == Side::sender ? message_.send : message_.receive];
  }

  /// The same end of another message.
  Endpoint of(Message& other) const { return {means_, processor_, other}; }

  void send(const PacketType& type) { means_.transport.send(processor_, message_, type); }
  /// The payload is to cross the network a second time.
  void count_resend() { means_.tally.count_resend(message_.line); }

  void complete_send();
  void complete_receive();

  /// Pins the buffer of this side's request for RDMA.
  void register_buffer(Side side);
  /// A copy into or out of a buffer that is shared with the peer, or with the NIC.
  void copy_through_shared_buffer(Bytes bytes);
  /// These three are of the whole message.
  void copy_from_peer();
  void pack() { means_.memory.pack(processor_, message_.bytes); }
  void reduce() { means_.memory.reduce(processor_, message_.bytes); }
  void wait_for_cache_line();

  WindowLocks& window_locks() const { return means_.window_locks; }

  Processor& processor() const { return processor_; }
  GpuMemory& gpu() const { return means_.gpu; }
  /// This end reads the message again, as a notice of that type, when a copy engine is done.
  void notice_after(const PacketType& type, Time delay) {
    means_.transport.leave_notice(processor_, message_, type, delay);
  }
  /// The NIC reads the payload from the GPU's memory.
  void send_from_gpu(const PacketType& type);

 private:
  /// The part of a receive's work that the protocol has left undone, and the unpacking.
  [[gnu::noinline]] void deliver_to_gpu(const Request& receive);

  ProtocolEngine::Means& means_;
  Processor& processor_;
  Message& message_;
};

}  // namespace tryst
