#include "protocols/wire/point_to_point.hpp"

#include "protocols/core/engine.hpp"
#include "protocols/wire/turn.hpp"

namespace tryst {
namespace {

const Protocol& long_protocol(const ProtocolConfig& config, const Message& message) {
  if (message.is_within_node) {
    return config.shared_memory.copy == CopyMethod::single_copy ? protocol::single_copy
                                                                : protocol::double_copy;
  }
  switch (config.mpi.long_protocol) {
    case LongProtocol::put:
      return protocol::put;
    case LongProtocol::eager:
      return protocol::eager_long;
    case LongProtocol::pipelined:
      return protocol::pipelined;
    case LongProtocol::get:
      break;
  }
  return protocol::get;
}

const Protocol& short_protocol(const Message& message, SendMode mode) {
  if (mode == SendMode::synchronous) return protocol::eager_synchronous;
  return message.is_within_node ? protocol::shared_eager : protocol::eager;
}

Message& message_for(Engine& engine, const Request& request) {
  return engine.new_message({.envelope = request.envelope,
                             .destination = request.peer,
                             .line = request.line,
                             .send = request.id,
                             .bytes = request.bytes,
                             .arrival = request.posted_at,
                             .is_within_node = engine.share_node(request.rank, request.peer)});
}

void launch(Engine& engine, Agent& agent, const Request& request, Message& message) {
  message.protocol = request.protocol;
  if (request.kind != Request::Kind::lock) {
    message.has_uncounted_hops = true;
    engine.tally.count_payload(message);
    if (engine.options.on_payload) {
      const bool is_read = request.protocol == &protocol::rma_get;
      engine.options.on_payload(is_read ? request.peer : request.rank,
                                is_read ? request.rank : request.peer, request.bytes);
    }
  }
  Turn(engine, agent, message).take(message.protocol->on_send);
}

}  // namespace

void start_send(Engine& engine, Agent& agent, Request& send, SendMode mode) {
  Message& message = message_for(engine, send);
  message.is_ready_send = mode == SendMode::ready;
  const bool is_short = send.bytes <= engine.transport.costs(message).eager_limit;
  const bool is_eager = is_short && engine.memory.reserve_eager_buffer(message);
  send.lacked_eager_buffer = is_short && !is_eager;
  send.protocol =
      is_eager ? &short_protocol(message, mode) : &long_protocol(engine.config, message);
  engine.memory.pack(agent, send);
  launch(engine, agent, send, message);
}

void start_protocol(Engine& engine, Agent& agent, Request& request) {
  launch(engine, agent, request, message_for(engine, request));
}

}  // namespace tryst
