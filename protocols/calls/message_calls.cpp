#include "protocols/calls/message_calls.hpp"

#include "protocols/wire/point_to_point.hpp"

namespace tryst {
namespace {

Status status_of(const Engine& engine, const Envelope& envelope, Bytes bytes) {
  return {.bytes = bytes,
          .source = engine.communicators[comm_of(envelope.context)].from_world(envelope.source),
          .tag = envelope.tag,
          .complete = true};
}

}  // namespace

void MessageCalls::describe(Request& request, const op::PointToPoint& call) const {
  request.address(engine_.communicators[call.comm], context_of(call.comm), call.peer, call.tag);
  request.bytes = call.bytes;
  request.buffer = call.buffer;
  request.is_strided = call.stride > 1;
}

[[gnu::flatten]] RequestId MessageCalls::start(Strand& strand, const op::Send& call) {
  if (call.peer == no_peer) return no_id;
  const bool is_buffered = call.mode == SendMode::buffered;
  if (is_buffered) engine_.memory.copy(strand, call.bytes, engine_.config.mpi.copy_bandwidth);
  Request send;
  send.start(strand, Request::Kind::send);
  describe(send, call);
  send.is_detached = is_buffered;
  const Request* request = start_send(engine_, strand, send, call.mode);
  return request && !is_buffered ? request->id : no_id;
}

[[gnu::flatten]] RequestId MessageCalls::start(Strand& strand, const op::Recv& call) {
  if (call.peer == no_peer) return no_id;
  Request& receive = engine_.requests.create(strand, Request::Kind::receive);
  describe(receive, call);
  receive.hidden = {call.posted_any_source, call.posted_any_tag};
  engine_.matcher->post(strand, receive);
  return receive.id;
}

bool MessageCalls::send(Strand& strand, const op::Send& call) {
  return waits_.wait_in_phase(strand, 1, [&] {
    const RequestId id = start(strand, call);
    if (id != no_id) waits_.watch_and_release(strand, engine_.requests[id]);
  });
}

bool MessageCalls::receive(Strand& strand, Process& process, const op::Recv& call) {
  const bool is_over = waits_.wait_in_phase(strand, 1, [&] {
    strand.request = start(strand, call);
    if (strand.request != no_id) Waits::watch(strand, engine_.requests[strand.request]);
  });
  if (is_over) reap(engine_, strand, process, strand.request);
  return is_over;
}

bool MessageCalls::probe(Strand& strand, Process& process, const op::Probe& call) {
  if (call.peer == no_peer) {
    process.answer(strand, {.complete = true});
    return true;
  }
  if (!waits_.catch_up(strand)) return false;

  const Rank source =
      call.peer == any_source ? any_source : engine_.communicators[call.comm].to_world(call.peer);
  const Envelope wanted{context_of(call.comm), source, call.tag};
  const Message* found = nullptr;
  const auto search = [&] {
    found = engine_.matcher->probe(strand, wanted);
    return found != nullptr;
  };
  const std::uint64_t subject = mix_bits(pair_key(source, call.tag)) + static_cast<int>(call.comm);
  if (!(call.blocking ? waits_.wait(strand, search) : waits_.poll(strand, subject, search))) {
    return false;
  }
  process.answer(strand, found ? status_of(engine_, found->envelope, found->bytes) : Status());
  return true;
}

void MessageCalls::cancel(Strand& strand, RequestId id) {
  if (id == no_id) return;
  Request& request = engine_.requests[id];
  if (request.kind == Request::Kind::receive && !request.is_done &&
      engine_.matcher->cancel(request)) {
    request.is_cancelled = true;
    engine_.requests.complete(strand, request);
  }
}

void reap(Engine& engine, const Strand& strand, Process& process, RequestId id) {
  Request* request = id == no_id ? nullptr : &engine.requests[id];
  if (process.wants_answers(strand)) {
    const bool is_receive = request != nullptr && request->kind == Request::Kind::receive;
    process.answer(strand, is_receive && !request->is_cancelled
                               ? status_of(engine, request->envelope, request->bytes)
                               : Status{.complete = true, .cancelled = is_receive});
  }
  if (request) engine.requests.release(*request);
}

}  // namespace tryst
