#include "machine/sections/sections.hpp"

namespace tryst {

void declare_noise(ParameterTable& table, NoiseConfig& noise) {
  table.begin_section("noise");
  table.add("kind", noise.kind, {"none", "periodic", "random", "trace"},
            "When the operating system interrupts ranks: at the same moment of each period, at a "
            "random one, or as in a trace.");
  table.add(
      "period", noise.period,
      "Each node is interrupted once in each period. Such an interruption is called a detour.");
  table.add("duration", noise.duration, "The length of a detour.");
  table.add("trace", noise.trace, "A file of detours, as `tryst noise` writes.").as_path();
  table.add("scope", noise.scope, {"node", "core"},
            "Whether a detour stops all ranks of a node, or each core has detours of its own.");
  table.add(
      "aligned", noise.aligned,
      "Whether all nodes take their detours at the same moment, or each at its own random offset.");
  table.add("clock_error", noise.clock_error,
            "With aligned detours, the most by which two nodes' clocks differ.");
}

}  // namespace tryst
