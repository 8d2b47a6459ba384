#pragma once

#include "protocols/core/agent.hpp"
#include "protocols/core/ids.hpp"
#include "sim/detours.hpp"

namespace tryst {

/// Makes room for the operating system in the clocks of the ranks and their threads. A detour is
/// no event: work that meets one ends later. NICs and GPUs go on.
class OsNoise {
 public:
  explicit OsNoise(Engine& engine);

  /// Has the agent work for `duration`, and sit out the detours on the way.
  [[gnu::noinline]] void work(Agent& agent, Time duration, Reason reason) const;
  /// Moves the agent on to when it next has its core.
  [[gnu::noinline]] void await_core(Agent& agent) const;

  Detours::Timeline timeline(const Agent& agent) const;

 private:
  Engine& engine_;
  Detours detours_;
};

}  // namespace tryst
