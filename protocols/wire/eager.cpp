// The payload goes at once, and waits in a buffer if no receive is posted.
//
//     sender --- payload --> receiver
//            <---- ACK -----            only for a synchronous send
#include "protocols/wire/packets.hpp"

namespace tryst {
namespace {

[[gnu::flatten]] void send_payload(Endpoint& here) {
  here.copy_through_shared_buffer(here.message().bytes);
  here.send(packet::eager_payload);
}

[[gnu::flatten]] void take_payload(Endpoint& here) {
  here.copy_through_shared_buffer(here.message().bytes);
  here.complete_receive();
}

void take_shared_payload(Endpoint& here) {
  if (here.message().bytes > here.config().shared_memory.inline_limit) here.wait_for_cache_line();
  take_payload(here);
}

void take_and_acknowledge(Endpoint& here) {
  take_payload(here);
  here.send(packet::ack);
}

/// The sender's library has kept a copy.
void fetch_refused(Endpoint& here) {
  if (here.message().is_within_node) {
    here.copy_from_peer();
    packet::complete_and_finish(here);
  } else {
    here.register_buffer(Side::receiver);
    packet::read_again(here);
  }
}

}  // namespace

const Protocol protocol::eager{.name = "eager",
                               .completes_at_once = true,
                               .buffers_unexpected = true,
                               .on_send = send_payload,
                               .on_match = take_payload};

const Protocol protocol::shared_eager{.name = "shared_memory_eager",
                                      .completes_at_once = true,
                                      .buffers_unexpected = true,
                                      .on_send = send_payload,
                                      .on_match = take_shared_payload};

const Protocol protocol::eager_synchronous{
    .name = "eager_synchronous",
    .unmatched_state = "it has sent the data, and waits to hear that a receive has taken it (ACK)",
    .buffers_unexpected = true,
    .on_send = send_payload,
    .on_match = take_and_acknowledge};

const Protocol protocol::eager_refused{.name = "eager_refused", .on_match = fetch_refused};

}  // namespace tryst
