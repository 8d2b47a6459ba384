#include "protocols/schedules/stage_graph.hpp"

#include <numeric>

namespace tryst {

StageGraph::StageGraph(const Stage& stage)
    : unmet_(stage.steps.size()),
      first_(stage.steps.size() + 1),
      successors_(stage.dependencies.size()) {
  for (const Dependency& dependency : stage.dependencies) {
    ++unmet_[dependency.after];
    ++first_[dependency.before];
  }
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  for (const Dependency& dependency : stage.dependencies) {
    successors_[--first_[dependency.before]] = {dependency.after & 0x7FFFFFFF, dependency.on_start};
  }
  for (std::uint32_t step = 0; step < unmet_.size(); ++step) {
    if (unmet_[step] == 0) free_.push(step);
  }
}

std::uint32_t StageGraph::start_next() {
  const std::uint32_t step = free_.top();
  free_.pop();
  release(step, true);
  return step;
}

void StageGraph::release(std::uint32_t step, bool on_start) {
  for (std::uint32_t i = first_[step]; i < first_[step + 1]; ++i) {
    const Successor successor = successors_[i];
    if (successor.on_start == on_start && --unmet_[successor.step] == 0) free_.push(successor.step);
  }
}

}  // namespace tryst
