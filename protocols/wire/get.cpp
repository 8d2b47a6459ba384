// Rendezvous in which the receiver reads. The sender's NIC answers the read by itself.
//
//     sender ---- RTS ---> receiver
//            <--- read ---
//            ---- data -->
//            <--- FIN ----
#include "protocols/wire/packets.hpp"

namespace tryst {
namespace {

constexpr Packet read_rest{
    .name = "read", .to = Side::sender, .reader = Packet::Reader::nic, .on_read = [](Turn& turn) {
      turn.send(packet::read_data, turn.message().bytes - packet::eager_part(turn));
    }};

void start_read(Turn& turn) {
  turn.register_buffer(Side::receiver);
  turn.send(read_rest);
}

}  // namespace

const Protocol protocol::get{
    .name = "rendezvous_get",
    .unmatched_state = "it has sent the RTS and waits for the receiver's read and FIN",
    .on_send = packet::send_rts,
    .on_match = start_read};

}  // namespace tryst
