#include "protocols/wire/protocol_engine.hpp"

#include <algorithm>
#include <utility>

#include "protocols/wire/endpoint.hpp"
#include "protocols/wire/protocols.hpp"

namespace tryst {
namespace {

const PacketType work_done{.name = "work done",
                           .to = Side::sender,
                           .reader = PacketType::Reader::flag,
                           .in_transit = Reason::compute,
                           .on_read = [](Endpoint& here) { here.complete_send(); }};

const Protocol& short_protocol(const Packet& packet, SendMode mode) {
  if (mode == SendMode::synchronous) return protocol::eager_synchronous;
  return packet.is_within_node ? protocol::shared_eager : protocol::eager;
}

/// A rank that computes is taken to fill its buffers anew. A benchmark sends the same bytes again.
BufferAge age_of(const SendArguments& send, const Processor& processor) {
  if (send.is_relayed) return BufferAge::just_written;
  return processor.spent[Reason::compute] == Time() ? BufferAge::unchanged : BufferAge::rewritten;
}

}  // namespace

const Protocol& ProtocolEngine::long_protocol(const Packet& packet) const {
  if (packet.is_within_node) {
    return means_.config.shared_memory.copy == CopyMethod::single_copy ? protocol::single_copy
                                                                       : protocol::double_copy;
  }
  if (means_.config.own_protocol) return *means_.config.own_protocol->descriptor;
  switch (means_.config.mpi.long_protocol) {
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

Message ProtocolEngine::message_to(const Processor& processor, const Envelope& peer,
                                   Bytes bytes) const {
  Message message;
  message.envelope = {peer.context, processor.rank, peer.tag};
  message.bytes = bytes;
  message.destination = peer.source;
  message.line = processor.line;
  message.is_within_node = directory_.share_node(processor.rank, peer.source);
  return message;
}

void ProtocolEngine::count_payload(Message& message) {
  if (!is_measured(message.line)) return;
  message.has_uncounted_hops = true;
  means_.tally.count_payload(message.protocol_id, message.bytes);
  if (!observers_.are_watching()) return;
  Rank from = message.envelope.source;
  Rank to = message.destination;
  if (message.protocol_id == protocol::rma_get.id) std::swap(from, to);
  observers_.notify<&Observer::sends>(from, to, message.bytes);
}

Request* ProtocolEngine::start_send(Processor& processor, const SendArguments& send) {
  Message message = message_to(processor, send.envelope, send.bytes);
  message.is_ready_send = send.mode == SendMode::ready;
  message.age = age_of(send, processor);
  const bool is_short = send.bytes <= means_.transport.costs(message).eager_limit;
  const bool is_eager = is_short && eager_buffers_.take_credit(message);
  const Protocol& protocol = is_eager ? short_protocol(message, send.mode) : long_protocol(message);
  return begin_send(processor, send, message, protocol, is_short && !is_eager);
}

const Protocol& ProtocolEngine::long_gpu_protocol(const Packet& packet) const {
  const GpuMpiConfig& library = means_.config.gpu_mpi;
  if (packet.is_within_node)
    return library.has_ipc ? protocol::gpu_peer_copy : protocol::gpu_staged;
  return library.has_rdma ? protocol::gpu_rdma : protocol::gpu_staged;
}

Request* ProtocolEngine::start_gpu_send(Processor& processor, SendArguments send) {
  const GpuMpiConfig& library = means_.config.gpu_mpi;
  if (std::exchange(send.is_strided, false)) means_.gpu.copy(processor, send.bytes);
  if (!library.is_aware) {
    means_.gpu.stage(processor, send.bytes, GpuMemory::Direction::to_host);
    return start_send(processor, send);
  }
  Message message = message_to(processor, send.envelope, send.bytes);
  message.is_ready_send = send.mode == SendMode::ready;
  message.is_on_gpu = true;
  // A machine with no eager limit would otherwise never use its GPUs' own protocols.
  constexpr Bytes usual_limit = 16_KiB;
  const Bytes host_limit = means_.config.mpi.eager_limit;
  const bool is_short =
      message.is_within_node
          ? send.bytes < std::max(library.ipc_threshold, 1_B)
          : send.bytes <=
                library.eager_limit.value_or(host_limit == Bytes::max() ? usual_limit : host_limit);
  if (!is_short || !eager_buffers_.take_credit(message))
    return begin_send(processor, send, message, long_gpu_protocol(message), is_short);
  means_.gpu.read(processor, message);
  return begin_send(processor, send, message, short_protocol(message, send.mode), false);
}

Request* ProtocolEngine::begin_send(Processor& processor, const SendArguments& send,
                                    Message& message, const Protocol& protocol,
                                    bool lacked_eager_buffer) {
  message.protocol_id = protocol.id;
  Request* request = nullptr;
  if (!protocol.completes_at_once) {
    request = &means_.requests.create(processor, Request::Kind::send);
    request->envelope = send.envelope;
    request->bytes = send.bytes;
    request->operand = send.buffer;
    request->protocol_id = protocol.id;
    request->lacked_eager_buffer = lacked_eager_buffer;
    if (lacked_eager_buffer) {
      means_.tally.count_exhaustion(Exhaustion::eager_buffer, message.destination, message.line);
    }
    message.send = request->id;
  }
  if (send.is_strided) means_.memory.pack(processor, send.bytes);
  count_payload(message);
  Endpoint here(means_, processor, message);
  protocol.on_send(here);
  return request;
}

void ProtocolEngine::start(Processor& processor, const Request& request) {
  Message message = message_to(processor, request.envelope, request.bytes);
  message.send = request.id;
  message.protocol_id = request.protocol_id;
  message.is_strided = request.is_strided;
  message.is_on_gpu = request.is_on_gpu;
  if (request.kind == Request::Kind::access) count_payload(message);
  Endpoint here(means_, processor, message);
  request.protocol().on_send(here);
}

void ProtocolEngine::complete_at(const Processor& processor, const Request& request, Time time) {
  Message notice;
  notice.envelope.source = processor.rank;
  notice.line = request.line;
  notice.send = request.id;
  means_.transport.leave_notice(processor, notice, work_done, time - processor.clock);
}

void ProtocolEngine::take_step(Processor& processor, Message& message, ProtocolStep step) {
  const Time could_start = std::max(message.arrival, message.delays.both_called);
  if (processor.attentive_since > could_start) {
    message.delays.stalled += processor.attentive_since - could_start;
  }
  const std::uint32_t trace_id = message.trace_id;
  Endpoint here(means_, processor, message);
  step(here);
  observers_.retire(trace_id);
}

void ProtocolEngine::admit_or_refuse(Message& message, Time now) {
  if (eager_buffers_.admit(message)) return;
  eager_buffers_.give_back(message, now, false);
  const std::uint8_t refused = std::exchange(message.protocol_id, protocol::eager_refused.id);
  if (!is_measured(message.line)) return;
  means_.tally.count_exhaustion(Exhaustion::eager_buffer, message.destination);
  means_.tally.count_payload(refused, message.bytes, -1);
  means_.tally.count_payload(message.protocol_id, message.bytes);
}

}  // namespace tryst
