#pragma once

#include <cstdint>
#include <vector>

#include "study/scenario.hpp"

namespace tryst {

/// Placements on a job's nodes, from good to bad: the given one, block, cyclic and one that a
/// search found, each folded, tilted, tiled or partly shuffled.
class MappingSource {
 public:
  explicit MappingSource(const Scenario& scenario);

  /// The same for the same number and seed. The first few are the unchanged ones.
  Placement at(std::uint64_t number) const;

 private:
  std::uint64_t seed_;
  std::vector<NodeId> nodes_;
  std::vector<std::int64_t> shape_;
  /// Each rank's index in `nodes_`.
  std::vector<std::vector<std::int32_t>> starts_;
};

}  // namespace tryst
