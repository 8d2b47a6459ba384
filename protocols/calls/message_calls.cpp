#include "protocols/calls/message_calls.hpp"

namespace tryst {

namespace {

/// A buffered send has its copy, and so is complete.
Request* unless_buffered(Request* request, const op::Send& call) {
  if (request == nullptr || call.mode != SendMode::buffered) return request;
  request->is_detached = true;
  return nullptr;
}

}  // namespace

SendArguments MessageCalls::arguments_of(const op::Send& call) const {
  return {envelope_for(communicators_[call.comm], 0, call.peer, call.tag), call.bytes, call.buffer,
          call.stride > 1, call.mode};
}

[[gnu::flatten]] Request* MessageCalls::start(Thread& thread, const op::Send& call) {
  if (call.peer == no_peer) return nullptr;
  if (call.path != DataPath::host) [[unlikely]] {
    return start_on_gpu(thread, call);
  }
  if (call.mode == SendMode::buffered) memory_.copy(thread, call.bytes, copy_bandwidth_);
  return unless_buffered(protocols_.start_send(thread, arguments_of(call)), call);
}

Request* MessageCalls::start_on_gpu(Thread& thread, const op::Send& call) {
  if (call.path == DataPath::nccl) return &streams_.launch(thread, call, Step::Kind::send);
  GpuMemory& gpu = protocols_.gpu();
  gpu.links().require_gpus(thread);
  if (call.mode != SendMode::buffered) return protocols_.start_gpu_send(thread, arguments_of(call));
  // The attached buffer is on the host.
  gpu.stage(thread, call.bytes, GpuMemory::Direction::to_host);
  return unless_buffered(protocols_.start_send(thread, arguments_of(call)), call);
}

[[gnu::flatten]] Request* MessageCalls::start(Thread& thread, const op::Recv& call) {
  if (call.peer == no_peer) return nullptr;
  if (call.path != DataPath::host) [[unlikely]] {
    if (call.path == DataPath::nccl) return &streams_.launch(thread, call, Step::Kind::recv);
    protocols_.gpu().links().require_gpus(thread);
  }
  Request& receive = requests_.create(thread, Request::Kind::receive);
  receive.envelope = envelope_for(communicators_[call.comm], 0, call.peer, call.tag);
  receive.bytes = call.bytes;
  receive.operand = call.buffer;
  receive.is_strided = call.stride > 1;
  receive.is_on_gpu = call.path == DataPath::gpu;
  receive.hides_any_source = call.posted_any_source;
  receive.hides_any_tag = call.posted_any_tag;
  matcher_.post(thread, receive);
  return &receive;
}

bool MessageCalls::send(Thread& thread, const op::Send& call) {
  return waits_.wait_in_part(thread, 1,
                             [&] { Waits::watch_and_release(thread, start(thread, call)); });
}

bool MessageCalls::receive(Thread& thread, Batch& batch, const op::Recv& call) {
  const bool is_over = waits_.wait_in_part(thread, 1, [&] {
    Request* request = start(thread, call);
    thread.awaited = request ? request->id : no_id;
    if (request) Waits::watch(thread, *request);
  });
  if (is_over) reap(thread, batch, thread.awaited);
  return is_over;
}

bool MessageCalls::probe(Thread& thread, Batch& batch, const op::Probe& call) {
  if (call.peer == no_peer) {
    answer(thread, batch, {.complete = true});
    return true;
  }
  if (!waits_.catch_up(thread)) return false;

  const Envelope wanted = envelope_for(communicators_[call.comm], 0, call.peer, call.tag);
  const Arrival* found = nullptr;
  const auto search = [&] {
    found = matcher_.probe(thread, wanted);
    return found != nullptr;
  };
  const std::uint64_t subject =
      mix_bits(pair_key(wanted.source, call.tag)) + static_cast<int>(call.comm);
  if (!(call.blocking ? waits_.wait(thread, search) : waits_.poll(thread, subject, search))) {
    return false;
  }
  answer(thread, batch, found ? status_of(found->envelope, found->bytes) : Status());
  return true;
}

void MessageCalls::cancel(Thread& thread, RequestId id) {
  if (id == no_id) return;
  Request& request = requests_[id];
  const bool is_open = request.kind == Request::Kind::receive && !request.is_done;
  if (is_open && !request.is_nccl && matcher_.cancel(request)) {
    request.is_cancelled = true;
    requests_.complete(thread, request);
  }
}

void MessageCalls::add_status(Batch& batch, const Request* request) const {
  const bool is_receive = request != nullptr && request->kind == Request::Kind::receive;
  batch.statuses.push_back(is_receive && !request->is_cancelled
                               ? status_of(request->envelope, request->bytes)
                               : Status{.complete = true, .cancelled = is_receive});
}

Status MessageCalls::status_of(const Envelope& envelope, Bytes bytes) const {
  return {.bytes = bytes,
          .source = communicators_[envelope.context.comm].from_world(envelope.source),
          .tag = envelope.tag,
          .complete = true};
}

}  // namespace tryst
