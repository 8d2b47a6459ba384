#pragma once

#include <string>
#include <string_view>

#include "sim/error.hpp"
#include "topology/import/import.hpp"

namespace tryst::importers {

struct Source {
  std::string_view text;
  std::string file;
  ImportOptions options;

  Location at(std::int64_t line) const { return {file, line}; }
};

ImportedFabric read_slurm_conf(const Source& source);
ImportedFabric read_slurm_yaml(const Source& source);
ImportedFabric read_ibnetdiscover(const Source& source);
ImportedFabric read_cray_links(const Source& source);
ImportedFabric read_graphml(const Source& source);
ImportedFabric read_simgrid(const Source& source);

inline ImportedFabric as_fabric(FabricGraph graph) {
  return {.topology = {.kind = TopologyKind::graph, .graph = std::move(graph)}};
}

}  // namespace tryst::importers
