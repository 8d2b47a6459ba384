#pragma once

#include <vector>

#include "protocols/matching/matcher.hpp"

namespace tryst {

/// A ConnectX under UCX: the NIC matches messages against a finite list of receives, and leaves all
/// others to software. A receive goes on the list only where that cannot break MPI's ordering.
class ExpectedOffload final : public Matcher {
 public:
  explicit ExpectedOffload(Engine& engine);

  void post(Agent& agent, Request& receive) override;
  void arrive(Message& message) override;
  void read(Agent& agent, Message& message) override;
  bool cancel(Request& receive) override;

 private:
  struct Interface {
    MatchQueue list;
    /// Envelopes that the NIC has passed to software, which has yet to read them.
    MatchQueue unread;
    bool is_active = false;
  };

  Miss obstacle(Agent& agent, const Request& receive);
  bool force_earlier_receives(Agent& agent, const Request& receive);
  void offload(Agent& agent, Request& receive);

  std::vector<Interface> interfaces_;
};

}  // namespace tryst
