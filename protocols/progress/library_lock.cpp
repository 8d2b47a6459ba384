#include "protocols/progress/library_lock.hpp"

#include <algorithm>

#include "protocols/core/engine.hpp"

namespace tryst {

LibraryLock::Domain& LibraryLock::domain_of(const Agent& agent) {
  const std::int64_t index = std::max(0, agent.thread - 1) % engine_.config.mpi.domains;
  return domains_[pair_key(agent.rank, static_cast<std::uint32_t>(index))];
}

void LibraryLock::acquire(Agent& agent) {
  const MpiConfig& mpi = engine_.config.mpi;
  const Domain& domain = domain_of(agent);
  if (domain.free_at > agent.clock) {
    engine_.spend(agent, domain.free_at - agent.clock, Reason::contention);
  }
  const bool changes_hands = domain.last_holder != nullptr && domain.last_holder != &agent;
  engine_.spend(agent, mpi.lock_cost + (changes_hands ? mpi.lock_handover : Time()),
                Reason::overhead);
}

void LibraryLock::release(const Agent& agent) { domain_of(agent) = {agent.clock, &agent}; }

}  // namespace tryst
