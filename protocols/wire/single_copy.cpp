// Within a node, the receiver's CPU copies straight from the sender's memory, as with CMA or XPMEM.
//
//     sender ---- RTS ---> receiver, which copies
//            <--- FIN ----
#include "protocols/wire/packets.hpp"

namespace tryst {
namespace {

void copy_from_sender(Endpoint& here) {
  here.copy_from_peer();
  packet::complete_and_finish(here);
}

}  // namespace

const Protocol protocol::single_copy{
    .name = "shared_memory_single_copy",
    .unmatched_state =
        "it has announced the message (RTS), and waits for the receiver to copy the data",
    .on_send = [](Endpoint& here) { here.send(packet::rts); },
    .on_match = copy_from_sender};

}  // namespace tryst
