#pragma once

#include <algorithm>

#include "protocols/wire/turn.hpp"

/// The packets and steps that several protocols have in common.
namespace tryst::packet {

inline constexpr Packet eager_payload{.name = "payload", .is_data = true};
inline constexpr Packet rts{.name = "RTS"};

inline constexpr Packet ack{
    .name = "ACK", .to = Side::sender, .on_read = [](Turn& turn) { turn.complete_send(); }};
inline constexpr Packet fin{.name = "FIN", .to = Side::sender, .on_read = ack.on_read};

/// The part of a rendezvous that travels with its RTS.
inline Bytes eager_part(const Turn& turn) {
  return std::min(turn.message().bytes, turn.config().nic.rendezvous_eager_size);
}

inline void send_rts(Turn& turn) {
  turn.register_buffer(Side::sender);
  turn.send(rts, eager_part(turn));
}

inline constexpr Packet read_data{.name = "data", .is_data = true, .on_read = [](Turn& turn) {
                                    turn.complete_receive();
                                    turn.send(fin);
                                  }};

}  // namespace tryst::packet
