#pragma once

#include "protocols/config.hpp"
#include "protocols/core/agent.hpp"
#include "protocols/core/message.hpp"
#include "protocols/core/request.hpp"
#include "protocols/wire/protocol.hpp"

namespace tryst {

/// An agent's turn with a message: all that a protocol's step can do. Work that only a CPU pays for
/// is free to a NIC, and what only software can finish is left for it as a notice.
class Turn {
 public:
  Turn(Engine& engine, Agent& agent, Message& message)
      : engine_(engine), agent_(agent), message_(message) {}

  /// Runs a step. If it sends nothing further, the message is over.
  void take(void (*step)(Turn&));

  Engine& engine() const { return engine_; }
  Agent& agent() const { return agent_; }
  Message& message() const { return message_; }
  const ProtocolConfig& config() const;
  Request& request(Side side) const;

  void send(const Packet& packet, Bytes carried = {});
  /// A turn with a copy of the message, for a second packet under way.
  Turn branch() const;

  /// The agent must be on that side.
  void complete_send();
  void complete_receive();
  /// Keeps the message alive, with no packet under way, until somebody takes a turn with it.
  void hold();

  /// Pins the buffer of this side's request for RDMA.
  void register_buffer(Side side);
  /// A copy into or out of a buffer that is shared with the peer, or with the NIC.
  void copy_through_shared_buffer(Bytes bytes);

 private:
  Engine& engine_;
  Agent& agent_;
  Message& message_;
};

}  // namespace tryst
