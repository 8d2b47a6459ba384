// One-sided transfers and locks. Nothing is matched, and the origin's request completes when the
// target has been served. The target's NIC serves what it can, and its software the rest.
//
//     origin --- put, accumulate --> target       origin ---- get ---> target
//            <-------- ACK ---------                     <--- data ---
//
//     origin ---- lock ---> target                origin --- unlock --> target
//            <--- grant ---
#include "protocols/core/engine.hpp"
#include "protocols/wire/packets.hpp"

namespace tryst {
namespace {

/// Sends a packet that the target's NIC reads, unless the access or the machine needs software.
void send_to_target(Turn& turn, const Packet& packet, Bytes carried = {}) {
  turn.message().is_offloaded =
      turn.config().nic.rma == RmaProgress::nic && !turn.request(Side::sender).is_strided;
  turn.send(packet, carried);
}

/// Packs or unpacks a derived type, which both sides have.
void repack(Turn& turn) { turn.engine().memory.pack(turn.agent(), turn.request(Side::sender)); }

constexpr Packet put_data{.name = "put", .is_data = true, .on_read = [](Turn& turn) {
                            repack(turn);
                            turn.send(packet::ack);
                          }};

constexpr Packet accumulate_data{.name = "accumulate", .is_data = true, .on_read = [](Turn& turn) {
                                   turn.copy_through_shared_buffer(turn.message().bytes);
                                   repack(turn);
                                   turn.engine().memory.reduce(turn.agent(), turn.message().bytes);
                                   turn.send(packet::ack);
                                 }};

constexpr Packet get_reply{
    .name = "data", .to = Side::sender, .is_data = true, .on_read = [](Turn& turn) {
      repack(turn);
      turn.complete_send();
    }};

constexpr Packet get_request{.name = "get", .on_read = [](Turn& turn) {
                               repack(turn);
                               turn.send(get_reply, turn.message().bytes);
                             }};

/// Within a node the origin reaches the window itself. Tells whether it did.
bool copy_directly(Turn& turn) {
  if (!turn.message().is_within_node) return false;
  turn.engine().memory.copy_between_processes(turn.agent(), turn.message().bytes);
  turn.complete_send();
  return true;
}

void start_put(Turn& turn) {
  repack(turn);
  if (!copy_directly(turn)) send_to_target(turn, put_data, turn.message().bytes);
}

void start_get(Turn& turn) {
  if (!copy_directly(turn)) send_to_target(turn, get_request);
}

void start_accumulate(Turn& turn) {
  repack(turn);
  turn.copy_through_shared_buffer(turn.message().bytes);
  turn.send(accumulate_data, turn.message().bytes);
}

constexpr Packet lock_grant{.name = "grant", .to = Side::sender, .on_read = packet::ack.on_read};

void grant_waiting(Turn& turn, const WindowLocks::Key& lock) {
  Engine& engine = turn.engine();
  for (const MessageId id : engine.window_locks.grant(lock)) {
    Message& waiting = engine.messages[id];
    waiting.delays.contention += turn.agent().clock - waiting.arrival;
    Turn(engine, turn.agent(), waiting).send(lock_grant);
  }
}

WindowLocks::Key lock_of(const Message& message) {
  return {message.envelope.context, message.destination};
}

constexpr Packet lock_request{.name = "lock", .on_read = [](Turn& turn) {
                                const Message& message = turn.message();
                                turn.hold();
                                turn.engine().window_locks.ask(
                                    lock_of(message), message.id,
                                    message.protocol == &protocol::rma_lock_exclusive);
                                grant_waiting(turn, lock_of(message));
                              }};

constexpr Packet lock_release{.name = "unlock", .on_read = [](Turn& turn) {
                                turn.engine().window_locks.release(lock_of(turn.message()));
                                grant_waiting(turn, lock_of(turn.message()));
                              }};

void ask_for_lock(Turn& turn) { send_to_target(turn, lock_request); }

void release_lock(Turn& turn) {
  send_to_target(turn, lock_release);
  turn.complete_send();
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
