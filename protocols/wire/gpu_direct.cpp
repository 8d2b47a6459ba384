// Rendezvous from a GPU's memory with no copy on the host. Between nodes the NIC reads it, as with
// GPUDirect RDMA, in a get or a put. Within a node the receiver has a copy engine fetch it, and
// must poll for the end of that.
//
//     sender ---- RTS ---> receiver, which starts the copy
//            <--- FIN ----
#include "protocols/wire/packets.hpp"

namespace tryst {
namespace {

const PacketType peer_copy_done{.name = "copy done",
                                .reader = PacketType::Reader::flag,
                                .in_transit = Reason::transfer,
                                .on_read = packet::complete_and_finish};

void start_peer_copy(Endpoint& here) {
  const Message& message = here.message();
  const Rank sender = message.envelope.source;
  GpuMemory& gpu = here.gpu();
  here.notice_after(
      peer_copy_done,
      here.request(Side::receiver).is_on_gpu
          ? gpu.start_peer_copy(here.processor(), sender, message.destination, message.bytes)
          : gpu.start_copy(here.processor(), message.bytes, GpuMemory::Direction::to_host));
}

const PacketType gpu_read_data{
    .name = "data", .payload = Payload::whole, .on_read = packet::complete_and_finish};

const PacketType gpu_read{
    .name = "read", .to = Side::sender, .reader = packet::by_nic, .on_read = [](Endpoint& here) {
      here.send_from_gpu(gpu_read_data);
    }};

const PacketType gpu_written_data{.name = "data",
                                  .payload = Payload::whole,
                                  .completes_send = true,
                                  .on_read = [](Endpoint& here) { here.complete_receive(); }};

const PacketType gpu_put_cts{.name = "CTS", .to = Side::sender, .on_read = [](Endpoint& here) {
                               here.send_from_gpu(gpu_written_data);
                             }};

void expose_gpu_buffer(Endpoint& here) {
  here.register_buffer(Side::sender);
  here.send(packet::rts);
}

void ask_for_gpu_data(Endpoint& here) {
  here.register_buffer(Side::receiver);
  here.send(here.config().mpi.long_protocol == LongProtocol::put ? gpu_put_cts : gpu_read);
}

}  // namespace

const Protocol protocol::gpu_peer_copy{
    .name = "gpu_peer_copy",
    .unmatched_state =
        "it has announced the message (RTS), and waits for the receiver to copy the data",
    .on_send = [](Endpoint& here) { here.send(packet::rts); },
    .on_match = start_peer_copy};

const Protocol protocol::gpu_rdma{
    .name = "gpu_rdma",
    .unmatched_state = "it has announced the message (RTS), and waits for the receiver's answer",
    .on_send = expose_gpu_buffer,
    .on_match = ask_for_gpu_data};

}  // namespace tryst
