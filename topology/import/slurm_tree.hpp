#pragma once

#include <string>
#include <vector>

#include "topology/import/readers.hpp"

namespace tryst::importers {

/// A switch or a block, from either of Slurm's files. The lists are host list expressions.
struct SlurmSwitch {
  Location where;
  std::string name;
  std::string nodes;
  std::string children;
  bool is_block = false;
};

ImportedFabric fabric_of(const std::vector<SlurmSwitch>& switches, const Source& source);

}  // namespace tryst::importers
