#include "protocols/wire/point_to_point.hpp"

#include <utility>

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
  Message& message = engine.messages.acquire(request.envelope.source);
  message.envelope = request.envelope;
  message.destination = request.peer;
  message.line = request.line;
  message.send = request.id;
  message.protocol = request.protocol;
  message.bytes = request.bytes;
  message.arrival = request.posted_at;
  message.is_within_node = engine.share_node(request.rank, request.peer);
  return message;
}

void launch(Engine& engine, Agent& agent, Message& message) {
  Turn(engine, agent, message).take(message.protocol->on_send);
}

void count_payload(Engine& engine, Message& message) {
  message.has_uncounted_hops = true;
  engine.tally.count_payload(message);
  if (!engine.options.on_payload) return;
  Rank from = message.envelope.source;
  Rank to = message.destination;
  if (message.protocol == &protocol::rma_get) std::swap(from, to);
  engine.options.on_payload(from, to, message.bytes);
}

}  // namespace

Request* start_send(Engine& engine, Agent& agent, const Request& send, SendMode mode) {
  Message& message = message_for(engine, send);
  message.is_ready_send = mode == SendMode::ready;
  const bool is_short = send.bytes <= engine.transport.costs(message).eager_limit;
  const bool is_eager = is_short && engine.memory.reserve_eager_buffer(message);
  message.protocol =
      is_eager ? &short_protocol(message, mode) : &long_protocol(engine.config, message);

  Request* request = nullptr;
  if (!message.protocol->completes_at_once) {
    request = &engine.requests.add(send);
    request->protocol = message.protocol;
    request->lacked_eager_buffer = is_short && !is_eager;
    message.send = request->id;
  }
  engine.memory.pack(agent, send);
  count_payload(engine, message);
  launch(engine, agent, message);
  return request;
}

void start_protocol(Engine& engine, Agent& agent, const Request& request) {
  Message& message = message_for(engine, request);
  if (request.kind == Request::Kind::access) count_payload(engine, message);
  launch(engine, agent, message);
}

}  // namespace tryst
