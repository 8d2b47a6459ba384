// The whole payload goes at once. If no receive awaits its first byte, only the envelope is kept,
// and the payload crosses the network a second time.
//
//     sender --- payload --> receiver            sender --- payload --> receiver
//            <---- ACK -----                            <---- read ----
//                                                       ----- data --->
//                                                       <---- FIN -----
#include "protocols/wire/packets.hpp"

namespace tryst {
namespace {

void expose_and_send(Endpoint& here) {
  here.register_buffer(Side::sender);
  here.send(packet::eager_payload);
}

void keep_or_read_again(Endpoint& here) {
  here.register_buffer(Side::receiver);
  if (here.request(Side::receiver).posted_at <= here.first_byte_time()) {
    here.complete_receive();
    here.send(packet::ack);
  } else {
    packet::read_again(here);
  }
}

}  // namespace

const Protocol protocol::eager_long{
    .name = "eager_long",
    .unmatched_state =
        "its data came too early and was dropped, so it waits for the receiver to fetch it again",
    .on_send = expose_and_send,
    .on_match = keep_or_read_again};

}  // namespace tryst
