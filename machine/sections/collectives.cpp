#include "machine/sections/sections.hpp"

namespace tryst {

void declare_collectives(ParameterTable& table, CollectiveConfig& collectives) {
  table.begin_section("collectives");
  table
      .add("selection", collectives.selection,
           "The table that picks an algorithm when a call names none: `mpich`, `openmpi`, "
           "`openmpi3`, `openmpi5`, a file, or the table's own lines.")
      .as_path({"mpich", "openmpi", "openmpi3", "openmpi5"});
  table.add("variables", collectives.variables,
            "Open MPI's or MPICH's variables that choose algorithms, each as `NAME=VALUE`.");
}

void declare_switch_reduction(ParameterTable& table, SwitchReductionConfig& switches) {
  table.begin_section("switch_reduction");
  table.add("limit", switches.limit,
            "The longest vector that the switches reduce, as with SHARP. With 0 they reduce "
            "nothing, not even a barrier.");
  table
      .add("payload", switches.payload,
           "The most data that one reduction in the switches can carry. A longer vector takes "
           "several.")
      .at_least(1);
  table
      .add("outstanding", switches.outstanding,
           "How many such reductions of one call can be under way at once.")
      .between(1, 1024);
  table.add("latency", switches.latency,
            "The time that each switch takes to form its sum, on the way up the tree.");
  table.add("bandwidth", switches.bandwidth,
            "The rate at which a switch reduces each incoming stream.");
}

}  // namespace tryst
