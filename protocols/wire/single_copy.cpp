// Within a node, the receiver's CPU copies straight from the sender's memory, as with CMA or XPMEM.
//
//     sender ---- RTS ---> receiver, which copies
//            <--- FIN ----
#include "protocols/core/engine.hpp"
#include "protocols/wire/packets.hpp"

namespace tryst {
namespace {

void copy_from_sender(Turn& turn) {
  turn.engine().memory.copy_between_processes(turn.agent(), turn.message().bytes);
  turn.complete_receive();
  turn.send(packet::fin);
}

}  // namespace

const Protocol protocol::single_copy{
    .name = "shared_memory_single_copy",
    .unmatched_state = "it has sent the RTS and waits for the receiver's copy and FIN",
    .on_send = [](Turn& turn) { turn.send(packet::rts); },
    .on_match = copy_from_sender};

}  // namespace tryst
