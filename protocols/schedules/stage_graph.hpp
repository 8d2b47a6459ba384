#pragma once

#include <cstdint>
#include <vector>

#include "sim/prefetch.hpp"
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

  /// What follows the step that started last is most likely to be needed next.
  void prefetch_next(const Stage& stage) const {
    prefetch_bytes<cache_line>(&nodes_[latest_step_]);
    prefetch_bytes<cache_line>(successors_.data() + latest_successor_);
    prefetch_bytes<3 * sizeof(Step)>(&stage.steps[latest_step_]);
    prefetch_bytes<1>(free_.data());
  }

 private:
  struct Node {
    std::uint32_t unmet = 0;
    /// Its successors end where those of the next node begin.
    std::uint32_t first_successor = 0;
  };

  struct Successor {
    std::uint32_t step : 31;
    bool on_start : 1;
  };

  [[gnu::noinline]] void release(std::uint32_t step, bool on_start);

  std::vector<Node> nodes_;
  std::vector<Successor> successors_;
  /// A heap, with the first listed on top.
  std::vector<std::uint32_t> free_;
  std::uint32_t latest_step_ = 0;
  std::uint32_t latest_successor_ = 0;
};

}  // namespace tryst
