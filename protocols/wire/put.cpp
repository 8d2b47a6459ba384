// Rendezvous in which the sender writes. Both sides must make progress before the data moves.
//
//     sender ---- RTS ---> receiver
//            <--- CTS ----
//            ---- data -->
#include "protocols/wire/packets.hpp"

namespace tryst {
namespace {

constexpr Packet written_data{
    .name = "data", .is_data = true, .completes_send = true, .on_read = [](Turn& turn) {
      turn.complete_receive();
    }};

constexpr Packet put_cts{.name = "CTS", .to = Side::sender, .on_read = [](Turn& turn) {
                           turn.send(written_data, turn.message().bytes - packet::eager_part(turn));
                         }};

void clear_to_send(Turn& turn) {
  turn.register_buffer(Side::receiver);
  turn.send(put_cts);
}

}  // namespace

const Protocol protocol::put{.name = "rendezvous_put",
                             .unmatched_state = "it has sent the RTS and waits for the CTS",
                             .on_send = packet::send_rts,
                             .on_match = clear_to_send};

}  // namespace tryst
