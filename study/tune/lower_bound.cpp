#include "study/tune/lower_bound.hpp"

#include <algorithm>
#include <memory>
#include <set>
#include <variant>
#include <vector>

#include "study/job_protocols.hpp"

namespace tryst {
namespace {

/// Counts only what every protocol pays. Each sum is a bound, since a core does one thing at a
/// time, and so does a node's memory.
class WorkCounter {
 public:
  explicit WorkCounter(const Scenario& scenario)
      : config_(protocols_for(scenario.machine, scenario.placement)),
        localities_(localities_of(scenario.placement, scenario.machine)),
        planner_(scenario.machine.collectives, localities_),
        communicators_(ranks()),
        program_(scenario.workload.start({.communicators = &communicators_,
                                          .seed = scenario.request.seed,
                                          .limits = scenario.request.limits})) {}

  Forecast forecast() {
    Time least;
    std::int64_t ranks_counted = 0;
    for (const NodeId node : std::set{localities_.front().node, localities_.back().node}) {
      memory_ = Time();
      steps_left_ = most_steps_per_node;
      for (Rank rank = 0; rank < ranks() && steps_left_ > 0; ++rank) {
        if (localities_[rank].node != node) continue;
        core_ = Time();
        count_rank(rank);
        ++ranks_counted;
        // A progress thread may take a half of the work.
        least = std::max(least, config_.mpi.progress == Progress::thread ? core_ / 2 : core_);
      }
      least = std::max(least, memory_);
    }
    return {least, messages_ * ranks() / ranks_counted};
  }

 private:
  /// A part of the work is a bound too, and the whole may be long to count.
  static constexpr std::int64_t most_steps_per_node = 8'000'000;

  Rank ranks() const { return static_cast<Rank>(localities_.size()); }

  void count_rank(Rank rank) {
    for (Batch batch; !batch.is_last;) {
      program_->next(rank, batch);
      for (const Operation& operation : batch.operations) {
        if (!count_operation(rank, operation)) return;
      }
    }
  }

  /// False where the count has to end.
  bool count_operation(Rank rank, const Operation& operation) {
    if (const auto* compute = std::get_if<op::Compute>(&operation.call)) {
      core_ += compute->duration.scaled(compute_slowdown(config_.mpi));
      return true;
    }
    const auto* call = std::get_if<op::Collective>(&operation.call);
    if (!call || call->comm != CommId::world || call->form != Form::blocking) return false;
    // The costs that are counted here are those of the host.
    const bool is_on_host = call->call->path == DataPath::host;
    const Time computed = core_;
    Schedule schedule = planner_.plan(*call->call, communicators_[CommId::world], rank);
    while (const Stage* stage = schedule.next()) {
      for (const Step& step : stage->steps) count_step(rank, step);
      if (!is_on_host) std::tie(core_, memory_) = std::pair(computed, Time());
      steps_left_ -= std::ssize(stage->steps);
      if (steps_left_ <= 0) return false;
    }
    return true;
  }

  void count_step(Rank rank, const Step& step) {
    const MpiConfig& mpi = config_.mpi;
    if (step.kind == Step::Kind::send) {
      count_send(rank, step);
    } else if (step.kind == Step::Kind::reduce) {
      core_ += mpi.reduce_setup + step.bytes / mpi.reduce_bandwidth;
    } else if (step.kind == Step::Kind::copy) {
      core_ += step.bytes / mpi.copy_bandwidth;
      memory_ += step.bytes / config_.shared_memory.memory_bandwidth;
    }
  }

  void count_send(Rank rank, const Step& step) {
    const MpiConfig& mpi = config_.mpi;
    const SharedMemoryConfig& shared = config_.shared_memory;
    ++messages_;
    if (localities_[step.peer].node != localities_[rank].node) {
      core_ += mpi.send_overhead;
      return;
    }
    core_ += shared.send_overhead.value_or(mpi.send_overhead);
    const bool is_surely_eager = step.bytes <= shared.eager_limit.value_or(mpi.eager_limit) &&
                                 mpi.eager_buffer == Bytes::max();
    const int copies = is_surely_eager ? 2 : 1;
    memory_ += (step.bytes / shared.memory_bandwidth) * copies;
  }

  ProtocolConfig config_;
  std::vector<Locality> localities_;
  Planner planner_;
  Communicators communicators_;
  std::unique_ptr<Program> program_;
  Time core_;
  Time memory_;
  std::int64_t messages_ = 0;
  std::int64_t steps_left_ = 0;
};

}  // namespace

Forecast forecast_of(const Scenario& scenario) try {
  // A rank that dies leaves its work undone.
  if (scenario.machine.protocols.failures.has_any()) return {};
  return WorkCounter(scenario).forecast();
} catch (const InputError&) {
  // The run will report it, with its place.
  return {};
}

}  // namespace tryst
