#pragma once

#include <functional>

#include "protocols/core/agent.hpp"
#include "protocols/core/message.hpp"

namespace tryst {

struct Operation;
struct Request;
struct Strand;

/// Gives the call that a strand is in, if any.
using OperationOf = std::function<const Operation*(const Strand&)>;

/// Watches a job, and has no effect on it. Agents' clocks may be ahead of the event queue.
class Observer {
 public:
  virtual ~Observer() = default;

  /// The agent's clock has just moved on by `duration`.
  virtual void spent(const Agent& /*agent*/, Reason /*reason*/, Time /*duration*/) {}
  /// The application will compute, on its CPU or its GPU. An `end` of Time::max() holds until the
  /// next call.
  virtual void computes(Rank /*rank*/, Time /*start*/, Time /*end*/) {}
  /// `later` goes on from where `earlier` is.
  virtual void follows(const Agent& /*later*/, const Agent& /*earlier*/) {}

  /// The agent has passed the message on, as a packet or as a notice to its own rank.
  virtual void passed_on(const Agent& /*agent*/, const Message& /*message*/) {}
  virtual void entered_network(const Message& /*message*/, Time /*now*/) {}
  virtual void left_network(const Message& /*message*/, Time /*now*/, Time /*contention*/) {}
  virtual void picked_up(const Agent& /*agent*/, const Message& /*message*/) {}
  virtual void matched(const Request& /*receive*/, const Message& /*message*/) {}

  /// The call is over, and all its waiting has a reason.
  virtual void returned(const Agent& /*strand*/, const Operation& /*call*/) {}
  virtual void finished(const Agent& /*rank*/) {}
  virtual void deadlocked(const Engine& /*engine*/, const OperationOf& /*operation_of*/) {}
};

}  // namespace tryst
