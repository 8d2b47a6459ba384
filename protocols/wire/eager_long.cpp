// The whole payload goes at once. If no receive awaits its first byte, only the envelope is kept,
// and the payload crosses the network a second time.
//
//     sender --- payload --> receiver            sender --- payload --> receiver
//            <---- ACK -----                            <---- read ----
//                                                       ----- data --->
//                                                       <---- FIN -----
#include "protocols/core/engine.hpp"
#include "protocols/wire/packets.hpp"

namespace tryst {
namespace {

constexpr Packet read_again{
    .name = "read", .to = Side::sender, .reader = Packet::Reader::nic, .on_read = [](Turn& turn) {
      turn.send(packet::read_data, turn.message().bytes);
    }};

void expose_and_send(Turn& turn) {
  turn.register_buffer(Side::sender);
  turn.send(packet::eager_payload, turn.message().bytes);
}

void keep_or_read_again(Turn& turn) {
  const Message& message = turn.message();
  turn.register_buffer(Side::receiver);
  if (turn.request(Side::receiver).posted_at <= message.arrival - message.serialisation) {
    turn.complete_receive();
    turn.send(packet::ack);
  } else {
    turn.engine().tally.count_resend();
    turn.send(read_again);
  }
}

}  // namespace

const Protocol protocol::eager_long{
    .name = "eager_long",
    .unmatched_state = "its payload found no receive, and it waits for the receiver's read and FIN",
    .on_send = expose_and_send,
    .on_match = keep_or_read_again};

}  // namespace tryst
