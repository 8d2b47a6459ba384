#pragma once

#include "protocols/core/agent.hpp"
#include "protocols/core/ids.hpp"
#include "sim/flat_map.hpp"

namespace tryst {

/// Where a rank has several threads, one at a time works in each communication domain.
class LibraryLock {
 public:
  explicit LibraryLock(Engine& engine) : engine_(engine) {}

  /// Moves the agent's clock on to when it has the lock.
  void acquire(Agent& agent);
  void release(const Agent& agent);

 private:
  struct Domain {
    Time free_at;
    const Agent* last_holder = nullptr;
  };

  Domain& domain_of(const Agent& agent);

  Engine& engine_;
  FlatMap<Domain> domains_;
};

}  // namespace tryst
