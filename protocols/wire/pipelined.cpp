// Rendezvous in fragments, through a few buffers that are already registered. Each buffer is
// refilled when its fragment is acknowledged, so both sides must make progress throughout. Within a
// node, this is the double copy.
//
//     sender ---- RTS ------> receiver
//            <--- CTS -------
//            --- fragment -->    up to mpi.pipeline_depth at a time
//            <--- ACK -------
#include "protocols/wire/packets.hpp"
#include "protocols/wire/pipeline.hpp"

namespace tryst {
namespace {

void copy_fragment(Endpoint& here) {
  here.copy_through_shared_buffer(here.message().share(Payload::fragment, here.config()));
}

void send_fragment(Endpoint& here);

const PacketType fragment_ack{
    .name = "ACK", .to = Side::sender, .on_read = Pipeline::refill_buffer<send_fragment>};

void take_fragment(Endpoint& here) {
  copy_fragment(here);
  Pipeline::acknowledge(here, fragment_ack);
}

const PacketType fragment_data{
    .name = "fragment", .payload = Payload::fragment, .on_read = take_fragment};

void send_fragment(Endpoint& here) {
  copy_fragment(here);
  here.send(fragment_data);
}

const PacketType pipeline_cts{
    .name = "CTS", .to = Side::sender, .on_read = Pipeline::fill_buffers<send_fragment>};

void announce(Endpoint& here) { here.send(packet::rts); }

void open_pipeline(Endpoint& here) { Pipeline::open(here, pipeline_cts); }

}  // namespace

const Protocol protocol::pipelined{.name = "rendezvous_pipelined",
                                   .unmatched_state = Pipeline::awaits_cts,
                                   .on_send = announce,
                                   .on_match = open_pipeline};

const Protocol protocol::double_copy{.name = "shared_memory_double_copy",
                                     .unmatched_state = Pipeline::awaits_cts,
                                     .on_send = announce,
                                     .on_match = open_pipeline};

}  // namespace tryst
