#include "workload/loops/loop_region.hpp"

#include <algorithm>
#include <memory>
#include <utility>
#include <variant>

namespace tryst {
namespace {

using LoopExtents = std::vector<std::optional<LoopExtent>>;

/// Puts the two region operations among those of one rank.
class LoopMarker {
 public:
  explicit LoopMarker(const std::optional<LoopExtent>& extent) {
    if (extent) ahead_ = {extent->end, extent->start};
  }

  void mark(Batch& batch, const std::shared_ptr<const std::string>& name) {
    if (ahead_.empty()) return;
    std::vector<Operation> marked;
    marked.reserve(batch.operations.size() + 2);
    for (Operation& operation : batch.operations) {
      if (threads_ == 0) {
        while (is_due_in(operation, marked)) {
          marked.push_back({op::Region{name, ahead_.size() == 2}});
          ahead_.pop_back();
        }
        if (is_loop_call(operation)) ++calls_;
      }
      if (const auto* fork = std::get_if<op::Fork>(&operation.call)) threads_ = fork->threads;
      if (std::holds_alternative<op::EndThread>(operation.call)) --threads_;
      marked.push_back(std::move(operation));
    }
    batch.operations = std::move(marked);
  }

 private:
  /// If the next moment falls within the operation, the compute before it is moved to `marked`.
  bool is_due_in(Operation& operation, std::vector<Operation>& marked) {
    if (ahead_.empty() || calls_ < ahead_.back().calls) return false;
    Time& left = ahead_.back().compute;
    if (left == Time() || is_loop_call(operation)) return true;
    auto* compute = std::get_if<op::Compute>(&operation.call);
    if (!compute) return false;
    if (compute->duration <= left) {
      left -= compute->duration;
      return false;
    }
    std::get<op::Compute>(marked.emplace_back(operation).call).duration = left;
    compute->duration -= left;
    return true;
  }

  /// The next is last.
  std::vector<CallMoment> ahead_;
  std::size_t calls_ = 0;
  std::int32_t threads_ = 0;
};

class LoopMarkingProgram final : public Program {
 public:
  LoopMarkingProgram(std::unique_ptr<Program> program, const LoopExtents& extents)
      : program_(std::move(program)), markers_(extents.begin(), extents.end()) {}

  void next(Rank rank, Batch& batch) override {
    program_->next(rank, batch);
    markers_[rank].mark(batch, name_);
  }
  std::optional<std::uint64_t> fingerprint(Rank rank) override {
    return program_->fingerprint(rank);
  }
  void drop(Rank rank) override { program_->drop(rank); }
  std::vector<std::string> warnings() const override { return program_->warnings(); }

 private:
  std::unique_ptr<Program> program_;
  std::vector<LoopMarker> markers_;
  std::shared_ptr<const std::string> name_ = std::make_shared<const std::string>(loop_region);
};

/// Over the first few steps, since the load may drift.
Time usual_compute_between_steps(const LoopCalls& calls, const MainLoop& loop) {
  std::vector<Time> gaps;
  for (std::size_t step = 1; step < std::min<std::size_t>(loop.steps.size(), 6); ++step) {
    gaps.push_back(calls.compute_before(loop.steps[step]));
  }
  std::ranges::sort(gaps);
  return gaps[(gaps.size() - 1) / 2];
}

}  // namespace

std::optional<LoopExtent> find_loop_extent(const LoopCalls& calls) {
  const std::optional<MainLoop> loop = find_main_loop(calls.calls());
  if (!loop) return std::nullopt;
  const Time between = usual_compute_between_steps(calls, *loop);
  const Time before = calls.compute_before(loop->steps.front());
  const Time lead = std::min(before, between);
  return LoopExtent{{loop->steps.front(), before - lead},
                    {loop->end, std::min(between - lead, calls.compute_before(loop->end))},
                    std::ssize(loop->steps)};
}

Workload with_loop_region(Workload workload, LoopExtents extents) {
  workload.start = [start = workload.start, shared = std::make_shared<const LoopExtents>(
                                                std::move(extents))](const RunContext& context) {
    return std::make_unique<LoopMarkingProgram>(start(context), *shared);
  };
  return workload;
}

}  // namespace tryst
