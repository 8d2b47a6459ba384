#pragma once

#include "protocols/core/engine.hpp"

namespace tryst {

/// Sends a packet that belongs to no request and is matched with nothing. `about` and `round` mean
/// what the packet's reader takes them to, and come back in the envelope's tag and the fragment.
inline void send_control(Engine& engine, Agent& agent, Rank destination, const Packet& packet,
                         Tag about, std::uint32_t round = 0) {
  engine.transport.send(
      agent, engine.new_message({.envelope = {.source = agent.rank, .tag = about},
                                 .destination = destination,
                                 .line = agent.line,
                                 .packet = &packet,
                                 .fragment = round,
                                 .is_within_node = engine.share_node(agent.rank, destination)}));
}

}  // namespace tryst
