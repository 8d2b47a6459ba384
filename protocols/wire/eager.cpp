// The payload goes at once, and waits in a buffer if no receive is posted.
//
//     sender --- payload --> receiver
//            <---- ACK -----            only for a synchronous send
#include "protocols/core/engine.hpp"
#include "protocols/wire/packets.hpp"

namespace tryst {
namespace {

[[gnu::flatten]] void send_payload(Turn& turn) {
  turn.copy_through_shared_buffer(turn.message().bytes);
  turn.send(packet::eager_payload, turn.message().bytes);
}

[[gnu::flatten]] void take_payload(Turn& turn) {
  turn.copy_through_shared_buffer(turn.message().bytes);
  turn.complete_receive();
}

void take_shared_payload(Turn& turn) {
  const SharedMemoryConfig& shared = turn.config().shared_memory;
  if (turn.message().bytes > shared.inline_limit)
    turn.engine().spend(turn.agent(), shared.fetch_cost, Reason::copying);
  take_payload(turn);
}

void take_and_acknowledge(Turn& turn) {
  take_payload(turn);
  turn.send(packet::ack);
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
    .unmatched_state = "it has sent the payload and waits for the ACK of a match",
    .buffers_unexpected = true,
    .on_send = send_payload,
    .on_match = take_and_acknowledge};

}  // namespace tryst
