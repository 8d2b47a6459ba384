#pragma once

#include <memory>
#include <string>

#include "protocols/core/agent.hpp"
#include "protocols/core/message.hpp"
#include "protocols/core/request.hpp"
#include "protocols/matching/match_queue.hpp"

namespace tryst {

/// Pairs receives with messages, in software. A NIC that matches is a subclass: it decides who
/// looks at an envelope and when, and the protocols never know.
class Matcher {
 public:
  explicit Matcher(Engine& engine) : engine_(engine) {}
  virtual ~Matcher() = default;

  virtual void post(Agent& agent, Request& receive);
  /// An envelope has come in from the network.
  virtual void arrive(Message& message);
  /// Software reads an envelope from its inbox.
  virtual void read(Agent& agent, Message& message);
  /// Withdraws a receive, unless it has matched.
  virtual bool cancel(Request& receive);
  /// The resource that keeps messages from `rank`, if any, for the deadlock report.
  virtual std::string exhausted_resource(Rank /*rank*/) const { return {}; }

  /// The oldest unexpected message that matches, or null.
  const Message* probe(Agent& agent, const Envelope& wanted);

 protected:
  Engine& engine() const { return engine_; }

  /// Charges the agent for the entries that it passes.
  MatchQueue::Found search(Agent& agent, MatchQueue& queue, const Envelope& envelope,
                           HiddenWildcards hidden = {});
  /// Removes and returns the oldest unexpected message that the receive matches, or null.
  Message* take_unexpected(Agent& agent, const Request& receive);
  void keep_unexpected(Message& message);

  /// Joins the two; the message's protocol goes on when somebody takes `next_step`.
  virtual void bind(Request& receive, Message& message);
  void next_step(Agent& agent, Message& message);

  bool is_from_own_node(const Request& receive) const;

 private:
  [[noreturn, gnu::noinline]] void reject_sizes(const Request& receive,
                                                const Message& message) const;
  [[noreturn, gnu::noinline]] void reject_ready_send(const Message& message) const;

  Engine& engine_;
};

/// The matcher that `nic.matching` names.
std::unique_ptr<Matcher> make_matcher(Engine& engine);

}  // namespace tryst
