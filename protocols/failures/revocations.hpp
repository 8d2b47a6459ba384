#pragma once

#include <map>
#include <vector>

#include "protocols/core/agent.hpp"
#include "protocols/core/ids.hpp"
#include "protocols/failures/casualties.hpp"

namespace tryst {

/// Spreads the word that a communicator is revoked. As in Open MPI, each rank that hears it for the
/// first time tells the members at each power of two from itself, in both directions.
class Revocations {
 public:
  Revocations(Engine& engine, const Casualties& casualties)
      : engine_(engine), casualties_(casualties) {}

  /// Tells whether it is news to the agent's rank.
  bool revoke(Agent& agent, CommId comm);
  bool is_revoked(CommId comm, Rank rank) const;

  /// After a failure: tells those again who may have been cut off by it.
  void mend(Agent& agent) const;

 private:
  void tell(Agent& agent, const Communicator& comm, Rank member) const;
  /// Keeps a ring among the survivors, however many have died.
  void bridge_gap(Agent& agent, const Communicator& comm) const;

  Engine& engine_;
  const Casualties& casualties_;
  /// By member.
  std::map<CommId, std::vector<bool>> has_heard_;
};

}  // namespace tryst
