#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "protocols/state/envelope.hpp"
#include "protocols/state/ids.hpp"
#include "protocols/state/processor.hpp"
#include "protocols/state/stage_graph.hpp"
#include "workload/collective_call.hpp"
#include "workload/schedule.hpp"

namespace tryst {

/// How far a rank has come in the schedule of a collective or a GOAL file.
struct ScheduleRun {
  /// What a blocking collective has no need of.
  struct Extras {
    /// The schedule refers to it.
    std::shared_ptr<const CollectiveCall> call;
    /// Only for a stage with dependencies; otherwise the steps start in turn.
    std::optional<StageGraph> graph;
    /// If there are any, they take the steps, and the rank only reads arrivals.
    std::vector<Processor> cpus;
    /// The steps work on the GPU's memory.
    bool is_on_gpu = false;
    /// They work on the host's, and the result is copied to the GPU afterwards.
    Bytes staged_result;
  };

  std::unique_ptr<Extras> extras;
  Schedule schedule;
  const Stage* stage = nullptr;
  Context context;
  /// How far it is behind for lack of progress, less the waiting already put down to that.
  Time stalled;
  RunId id = no_id;
  RunId next = no_id;
  /// None if the call is blocking, and the main thread waits for the run itself.
  RequestId request = no_id;
  /// Of the stage's steps.
  std::uint32_t unstarted = 0;
  std::uint32_t unfinished = 0;
  std::uint32_t line : 30 = 0;
  bool is_ready : 1 = false;
  bool is_strided : 1 = false;

  StageGraph* graph() const { return extras && extras->graph ? &*extras->graph : nullptr; }
  bool has_free_step() const {
    return unstarted > 0 && (graph() == nullptr || graph()->free_steps() > 0);
  }

  std::uint32_t start_next() {
    const auto in_turn = static_cast<std::uint32_t>(stage->steps.size()) - unstarted--;
    return graph() ? graph()->start_next() : in_turn;
  }

  void finish(std::uint32_t step) {
    --unfinished;
    if (graph()) graph()->finish(step);
  }
};

}  // namespace tryst
