// One-sided transfers and locks. Nothing is matched, and the origin's request completes when the
// target has been served. The target's NIC serves what it can, and its software the rest.
//
//     origin --- put, accumulate --> target       origin ---- get ---> target
//            <-------- ACK ---------                     <--- data ---
//
//     origin ---- lock ---> target                origin --- unlock --> target
//            <--- grant ---
#include "protocols/wire/packets.hpp"

namespace tryst {
namespace {

using Direction = GpuMemory::Direction;

/// The NIC cannot reach the GPUs' memory, so the CPUs copy it through the host's.
bool is_staged(const Endpoint& here) {
  return here.message().is_on_gpu && !here.config().gpu_mpi.lets_nic_in();
}

void stage_if_on_gpu(Endpoint& here, Direction direction) {
  if (here.message().is_on_gpu) here.gpu().stage(here.processor(), here.message().bytes, direction);
}

void send_data(Endpoint& here, const PacketType& type) {
  if (here.message().is_on_gpu && !is_staged(here)) return here.send_from_gpu(type);
  stage_if_on_gpu(here, Direction::to_host);
  here.send(type);
}

/// Sends a packet that the target's NIC reads, unless the access or the machine needs software.
void send_to_target(Endpoint& here, const PacketType& type) {
  here.message().is_offloaded =
      here.config().nic.rma == RmaProgress::nic && !here.message().is_strided && !is_staged(here);
  type.is_data() ? send_data(here, type) : here.send(type);
}

/// Packs or unpacks a derived type, which both sides have.
void repack(Endpoint& here) {
  if (!here.message().is_strided) return;
  here.message().is_on_gpu ? here.gpu().copy(here.processor(), here.message().bytes) : here.pack();
}

void take_put(Endpoint& here) {
  if (is_staged(here)) stage_if_on_gpu(here, Direction::from_host);
  repack(here);
  here.send(packet::ack);
}

void take_accumulate(Endpoint& here) {
  here.copy_through_shared_buffer(here.message().bytes);
  repack(here);
  stage_if_on_gpu(here, Direction::to_host);
  here.reduce();
  stage_if_on_gpu(here, Direction::from_host);
  here.send(packet::ack);
}

void take_reply(Endpoint& here) {
  if (is_staged(here)) stage_if_on_gpu(here, Direction::from_host);
  repack(here);
  here.complete_send();
}

const PacketType put_data{.name = "put", .payload = Payload::whole, .on_read = take_put};
const PacketType accumulate_data{
    .name = "accumulate", .payload = Payload::whole, .on_read = take_accumulate};
const PacketType get_reply{
    .name = "data", .to = Side::sender, .payload = Payload::whole, .on_read = take_reply};

void serve_get(Endpoint& here) {
  repack(here);
  send_data(here, get_reply);
}

const PacketType get_request{.name = "get", .on_read = serve_get};

const PacketType window_copy_done{.name = "copy done",
                                  .to = Side::sender,
                                  .reader = PacketType::Reader::flag,
                                  .on_read = packet::complete_send};

void copy_between_gpus(Endpoint& here) {
  const Message& access = here.message();
  Rank from = access.envelope.source;
  Rank to = access.destination;
  if (access.protocol_id == protocol::rma_get.id) std::swap(from, to);
  here.notice_after(window_copy_done,
                    here.gpu().start_peer_copy(here.processor(), from, to, access.bytes));
}

/// Within a node the origin reaches the window itself. Tells whether it did.
bool copy_directly(Endpoint& here) {
  if (!here.message().is_within_node) return false;
  if (here.message().is_on_gpu) {
    copy_between_gpus(here);
  } else {
    here.copy_from_peer();
    here.complete_send();
  }
  return true;
}

void start_put(Endpoint& here) {
  repack(here);
  if (!copy_directly(here)) send_to_target(here, put_data);
}

void start_get(Endpoint& here) {
  if (!copy_directly(here)) send_to_target(here, get_request);
}

void start_accumulate(Endpoint& here) {
  repack(here);
  stage_if_on_gpu(here, Direction::to_host);
  here.copy_through_shared_buffer(here.message().bytes);
  here.send(accumulate_data);
}

const PacketType lock_grant{.name = "grant", .to = Side::sender, .on_read = packet::complete_send};

void grant_waiting(Endpoint& here) {
  for (Message& waiting : here.window_locks().grant(here.message())) {
    waiting.delays.contention += here.clock() - waiting.arrival;
    here.of(waiting).send(lock_grant);
  }
}

void queue_for_lock(Endpoint& here) {
  const Message& request = here.message();
  here.window_locks().ask(request, request.protocol_id == protocol::rma_lock_exclusive.id);
  grant_waiting(here);
}

void pass_lock_on(Endpoint& here) {
  here.window_locks().release(here.message());
  grant_waiting(here);
}

const PacketType lock_request{.name = "lock", .on_read = queue_for_lock};
const PacketType lock_release{.name = "unlock", .on_read = pass_lock_on};

void ask_for_lock(Endpoint& here) { send_to_target(here, lock_request); }

void release_lock(Endpoint& here) {
  send_to_target(here, lock_release);
  here.complete_send();
}

constexpr std::string_view awaits_grant = "another rank holds the lock";

}  // namespace

const Protocol protocol::rma_put{.name = "rma_put", .on_send = start_put};
const Protocol protocol::rma_get{.name = "rma_get", .on_send = start_get};
const Protocol protocol::rma_accumulate{.name = "rma_accumulate", .on_send = start_accumulate};
const Protocol protocol::rma_lock_shared{
    .name = "shared lock", .unmatched_state = awaits_grant, .on_send = ask_for_lock};
const Protocol protocol::rma_lock_exclusive{
    .name = "exclusive lock", .unmatched_state = awaits_grant, .on_send = ask_for_lock};
const Protocol protocol::rma_unlock{.name = "unlock", .on_send = release_lock};

}  // namespace tryst
