#pragma once

#include "protocols/calls/request_slots.hpp"
#include "protocols/progress/waits.hpp"

namespace tryst {

/// Sends, receives, probes and cancels.
class MessageCalls {
 public:
  MessageCalls(const Communicators& communicators, Rate copy_bandwidth, HostMemory& memory,
               Requests& requests, ProtocolEngine& protocols, Matcher& matcher, Waits& waits,
               Streams& streams)
      : communicators_(communicators),
        copy_bandwidth_(copy_bandwidth),
        memory_(memory),
        requests_(requests),
        protocols_(protocols),
        matcher_(matcher),
        waits_(waits),
        streams_(streams) {}

  /// Each returns the request, or null if it is complete and has nothing to tell.
  Request* start(Thread& thread, const op::Send& call);
  Request* start(Thread& thread, const op::Recv& call);

  [[gnu::noinline]] bool send(Thread& thread, const op::Send& call);
  [[gnu::noinline]] bool receive(Thread& thread, Batch& batch, const op::Recv& call);
  bool probe(Thread& thread, Batch& batch, const op::Probe& call);
  void cancel(Thread& thread, RequestId id);

  /// Releases a complete request, which may be no_id, and gives the program its status.
  void reap(const Thread& thread, Batch& batch, RequestId id) {
    Request* request = id == no_id ? nullptr : &requests_[id];
    if (wants_answers(thread, batch)) add_status(batch, request);
    if (request) requests_.release(*request);
  }

 private:
  [[gnu::noinline]] Request* start_on_gpu(Thread& thread, const op::Send& call);
  SendArguments arguments_of(const op::Send& call) const;
  [[gnu::noinline]] void add_status(Batch& batch, const Request* request) const;
  Status status_of(const Envelope& envelope, Bytes bytes) const;

  const Communicators& communicators_;
  Rate copy_bandwidth_;
  HostMemory& memory_;
  Requests& requests_;
  ProtocolEngine& protocols_;
  Matcher& matcher_;
  Waits& waits_;
  Streams& streams_;
};

}  // namespace tryst
