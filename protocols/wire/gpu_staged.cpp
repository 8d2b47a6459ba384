// Rendezvous from a GPU's memory through buffers on the host. A copy engine fills each, the NIC
// sends it, and the receiver's copy engine empties it. The CPUs start every step, so both sides
// must make progress throughout.
//
//     sender ---- RTS ------> receiver
//            <--- CTS -------
//       copy --- fragment --> copy      up to mpi.pipeline_depth at a time
//            <--- ACK -------
#include "protocols/wire/packets.hpp"
#include "protocols/wire/pipeline.hpp"

namespace tryst {
namespace {

void copy_fragment_then(Endpoint& here, GpuMemory::Direction direction, const PacketType& notice) {
  const Bytes size = here.message().share(Payload::fragment, here.config());
  here.notice_after(notice, here.gpu().start_copy(here.processor(), size, direction));
}

void stage_fragment(Endpoint& here);

const PacketType staged_ack{
    .name = "ACK", .to = Side::sender, .on_read = Pipeline::refill_buffer<stage_fragment>};

void acknowledge_staged(Endpoint& here) { Pipeline::acknowledge(here, staged_ack); }

const PacketType fragment_on_gpu{
    .name = "copy done", .reader = PacketType::Reader::flag, .on_read = acknowledge_staged};

void unstage_fragment(Endpoint& here) {
  if (!here.request(Side::receiver).is_on_gpu) return acknowledge_staged(here);
  copy_fragment_then(here, GpuMemory::Direction::from_host, fragment_on_gpu);
}

const PacketType staged_fragment{
    .name = "fragment", .payload = Payload::fragment, .on_read = unstage_fragment};

const PacketType fragment_on_host{.name = "copy done",
                                  .to = Side::sender,
                                  .reader = PacketType::Reader::flag,
                                  .on_read = [](Endpoint& here) { here.send(staged_fragment); }};

void stage_fragment(Endpoint& here) {
  copy_fragment_then(here, GpuMemory::Direction::to_host, fragment_on_host);
}

const PacketType staged_cts{
    .name = "CTS", .to = Side::sender, .on_read = Pipeline::fill_buffers<stage_fragment>};

void open_staging(Endpoint& here) {
  // A NIC may have matched it, but cannot start a copy.
  here.message().is_offloaded = false;
  Pipeline::open(here, staged_cts);
}

}  // namespace

const Protocol protocol::gpu_staged{.name = "gpu_staged",
                                    .unmatched_state = Pipeline::awaits_cts,
                                    .on_send = [](Endpoint& here) { here.send(packet::rts); },
                                    .on_match = open_staging};

}  // namespace tryst
