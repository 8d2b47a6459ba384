#pragma once

#include <list>
#include <vector>

#include "protocols/matching/matcher.hpp"
#include "protocols/matching/nic_resources.hpp"

namespace tryst {

/// A Cassini: the NIC keeps both queues, and matches every message from the network.
///
/// When its resources run out, hybrid mode moves the rank to software matching. Hardware mode
/// enters flow control: messages are dropped until the host has freed something, and then resent.
class FullOffload final : public Matcher {
 public:
  explicit FullOffload(Engine& engine);

  void post(Agent& agent, Request& receive) override;
  void arrive(Message& message) override;
  bool cancel(Request& receive) override;
  std::string exhausted_resource(Rank rank) const override;

  /// The host's part in flow control.
  void recover(Agent& agent);

 private:
  struct Nic {
    NicResources resources;
    /// Receives that are posted but have no list entry yet, oldest first.
    std::list<RequestId> backlog;
    std::vector<Rank> dropping_ranks;
  };

  struct Receiver {
    /// Why it matches in software, if it does.
    Miss in_software = Miss::none;
    /// Messages that were dropped, and those behind them, in their order of first arrival.
    std::list<MessageId> held;
    bool is_dropping = false;
    bool is_recovery_due = false;
  };

  void bind(Request& receive, Message& message) override;

  Nic& nic_of(Rank rank);
  void go_on_from_match(Agent& agent, Request& receive, Message& message);
  void take_entry(Request& receive);
  void give_up_entry(Request& receive);
  void share_out(Nic& nic);

  bool can_accept(const Message& message);
  void accept(Message& message);
  void admit_held(Rank rank);
  void ask_for_recovery(Rank rank);

  std::vector<Nic> nics_;
  std::vector<Receiver> receivers_;
};

}  // namespace tryst
