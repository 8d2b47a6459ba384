#include "protocols/noise/os_noise.hpp"

#include "protocols/core/engine.hpp"
#include "sim/detour_file.hpp"

namespace tryst {

OsNoise::OsNoise(Engine& engine)
    : engine_(engine),
      detours_(engine.config.noise, cycle_of(engine.config.noise), engine.options.seed) {}

void OsNoise::work(Agent& agent, Time duration, Reason reason) const {
  const Time end =
      agent.is_nic() ? agent.clock + duration : timeline(agent).end_of_work(agent.clock, duration);
  engine_.advance(agent, duration, reason);
  if (end > agent.clock) engine_.advance(agent, end - agent.clock, Reason::noise);
}

void OsNoise::await_core(Agent& agent) const {
  const Time free = timeline(agent).free_from(agent.clock);
  if (free > agent.clock) engine_.advance(agent, free - agent.clock, Reason::noise);
}

Detours::Timeline OsNoise::timeline(const Agent& agent) const {
  const Locality& locality = engine_.localities[agent.rank];
  return detours_.of(locality.node, locality.slot);
}

}  // namespace tryst
