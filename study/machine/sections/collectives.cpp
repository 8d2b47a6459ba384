#include "study/machine/sections/sections.hpp"

namespace tryst {

void declare_collectives(ParameterTable& table, CollectiveConfig& collectives) {
  table.begin_section("collectives");
  table
      .add("selection", collectives.selection,
           "The table that picks an algorithm when a call names none.")
      .as_path({"mpich", "openmpi"});
}

}  // namespace tryst
