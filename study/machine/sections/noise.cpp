#include "study/machine/sections/sections.hpp"

namespace tryst {

void declare_noise(ParameterTable& table, NoiseConfig& noise) {
  table.begin_section("noise");
  table.add("kind", noise.kind, {"none", "periodic", "random", "trace"},
            "How the operating system interrupts ranks. Only `none` is available yet.");
  table.add("period", noise.period, "Each node takes one detour in each period.");
  table.add("duration", noise.duration, "The length of a detour.");
  table.add("aligned", noise.aligned,
            "Whether all nodes take their detours at the same moment, or at seeded phases.");
}

}  // namespace tryst
