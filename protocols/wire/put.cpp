// Rendezvous in which the sender writes. Both sides must make progress before the data moves.
//
//     sender ---- RTS ---> receiver
//            <--- CTS ----
//            ---- data -->
#include "protocols/wire/packets.hpp"

namespace tryst {
namespace {

const PacketType written_data{.name = "data",
                              .payload = Payload::rest,
                              .completes_send = true,
                              .on_read = [](Endpoint& here) { here.complete_receive(); }};

const PacketType put_cts{
    .name = "CTS", .to = Side::sender, .on_read = [](Endpoint& here) { here.send(written_data); }};

void clear_to_send(Endpoint& here) {
  here.register_buffer(Side::receiver);
  here.send(put_cts);
}

}  // namespace

const Protocol protocol::put{
    .name = "rendezvous_put",
    .unmatched_state =
        "it has announced the message (RTS), and waits for permission to send the data (CTS)",
    .on_send = packet::expose_and_announce,
    .on_match = clear_to_send};

}  // namespace tryst
