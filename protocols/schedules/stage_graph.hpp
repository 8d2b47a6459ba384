#pragma once

#include <cstdint>
#include <functional>
#include <queue>
#include <vector>

#include "workload/schedule.hpp"

namespace tryst {

/// Which steps of a stage with dependencies are free to start.
class StageGraph {
 public:
  explicit StageGraph(const Stage& stage);

  std::uint32_t free_steps() const { return static_cast<std::uint32_t>(free_.size()); }
  /// The first listed of the free steps, which now counts as started.
  [[gnu::noinline]] std::uint32_t start_next();
  void finish(std::uint32_t step) { release(step, false); }

 private:
  struct Successor {
    std::uint32_t step : 31;
    bool on_start : 1;
  };

  [[gnu::noinline]] void release(std::uint32_t step, bool on_start);

  std::vector<std::uint32_t> unmet_;
  /// The successors of step i are at [first_[i], first_[i + 1]).
  std::vector<std::uint32_t> first_;
  std::vector<Successor> successors_;
  std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> free_;
};

}  // namespace tryst
