#pragma once

#include "protocols/calls/process.hpp"
#include "protocols/calls/waits.hpp"

namespace tryst {

/// Sends, receives, probes and cancels.
class MessageCalls {
 public:
  MessageCalls(Engine& engine, Waits& waits) : engine_(engine), waits_(waits) {}

  /// Each returns the request, or no_id if it is complete and has nothing to tell.
  RequestId start(Strand& strand, const op::Send& call);
  RequestId start(Strand& strand, const op::Recv& call);

  bool send(Strand& strand, const op::Send& call);
  bool receive(Strand& strand, Process& process, const op::Recv& call);
  bool probe(Strand& strand, Process& process, const op::Probe& call);
  void cancel(Strand& strand, RequestId id);

 private:
  void describe(Request& request, const op::PointToPoint& call) const;

  Engine& engine_;
  Waits& waits_;
};

/// Releases a complete request, which may be no_id, and gives the program its status.
void reap(Engine& engine, const Strand& strand, Process& process, RequestId id);

}  // namespace tryst
