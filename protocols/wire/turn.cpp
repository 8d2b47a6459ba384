#include "protocols/wire/turn.hpp"

#include <algorithm>

#include "protocols/core/engine.hpp"

namespace tryst {
namespace {

constexpr Packet send_notice{.name = "send completion",
                             .to = Side::sender,
                             .reader = Packet::Reader::flag,
                             .on_read = [](Turn& turn) { turn.complete_send(); }};

constexpr Packet receive_notice{.name = "receive completion",
                                .to = Side::receiver,
                                .on_read = [](Turn& turn) { turn.complete_receive(); }};

constexpr Packet held{.name = "held", .on_read = [](Turn&) {}};

}  // namespace

void Turn::take(void (*step)(Turn&)) {
  const Time could_start = std::max(message_.arrival, message_.delays.both_called);
  if (agent_.attentive_since > could_start) {
    message_.delays.stalled += agent_.attentive_since - could_start;
  }
  message_.packet = nullptr;
  step(*this);
  if (!message_.packet) engine_.messages.release(message_.envelope.source, message_);
}

const ProtocolConfig& Turn::config() const { return engine_.config; }

Request& Turn::request(Side side) const {
  return engine_.requests[side == Side::sender ? message_.send : message_.receive];
}

void Turn::send(const Packet& packet, Bytes carried) {
  message_.packet = &packet;
  message_.carried = carried;
  engine_.transport.send(agent_, message_);
}

Turn Turn::branch() const { return {engine_, agent_, engine_.new_message(message_)}; }

void Turn::hold() { message_.packet = &held; }

void Turn::complete_send() {
  if (agent_.is_nic()) {
    engine_.transport.leave_notice(agent_, branch().message(), send_notice);
  } else {
    engine_.requests.complete(agent_, request(Side::sender), message_.delays);
  }
}

void Turn::complete_receive() {
  if (agent_.is_nic()) {
    engine_.transport.leave_notice(agent_, branch().message(), receive_notice);
    return;
  }
  Request& receive = request(Side::receiver);
  if (message_.was_unexpected && message_.protocol->buffers_unexpected) {
    engine_.memory.copy(agent_, message_.bytes, config().mpi.copy_bandwidth);
  }
  engine_.memory.pack(agent_, receive);
  engine_.requests.complete(agent_, receive, message_.delays);
}

void Turn::register_buffer(Side side) {
  if (!agent_.is_nic() && !message_.is_within_node) {
    engine_.memory.register_buffer(agent_, request(side));
  }
}

void Turn::copy_through_shared_buffer(Bytes bytes) {
  if (message_.is_within_node) {
    engine_.memory.copy(agent_, bytes, config().shared_memory.copy_bandwidth);
  } else if (!config().mpi.eager_copy_bandwidth.is_unlimited() && !agent_.is_nic()) {
    engine_.memory.copy(agent_, bytes, config().mpi.eager_copy_bandwidth);
  }
}

}  // namespace tryst
