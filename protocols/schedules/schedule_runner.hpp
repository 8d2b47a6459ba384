#pragma once

#include <memory>
#include <vector>

#include "protocols/core/agent.hpp"
#include "protocols/core/request.hpp"
#include "protocols/schedules/stage_graph.hpp"
#include "sim/pool.hpp"
#include "workload/collective_call.hpp"
#include "workload/communicator.hpp"
#include "workload/schedule.hpp"

namespace tryst {

/// Executes the schedules of collectives and GOAL files. Only software starts a step, so a schedule
/// stands still while nobody makes progress in its rank.
class ScheduleRunner {
 public:
  explicit ScheduleRunner(Engine& engine) : engine_(engine) {}

  struct Plan {
    Schedule schedule;
    /// The schedule refers to it.
    std::shared_ptr<const CollectiveCall> call;
    const Communicator* comm = nullptr;
    Context context{};
    /// Above zero, the steps run on that many CPUs of their own, and the rank only reads arrivals.
    int own_cpus = 0;
    /// If set, it comes before the schedule's stages, and must outlive the run.
    const Stage* first_stage = nullptr;
  };

  /// Starts what it can at once. The request completes with the last step.
  Request& start(Agent& agent, Plan plan);

  /// Starts no more steps of the request's schedule, and returns its run.
  RunId abandon(const Request& request);
  CommId comm_of(const Request& request) const { return runs_[request.step].plan.comm->id(); }

  void on_step_done(RunId id, std::uint32_t step);
  /// Goes on with the schedules of the agent's rank that have a step to start.
  void advance_ready(Agent& agent);

  /// How far the schedule is behind for lack of progress, less the waiting already put down to it.
  Time& stalled(RunId id) { return runs_[id].stalled; }
  void look_ahead(RunId id, int stage) const;
  RequestId request_of(RunId id) const { return runs_[id].request; }

 private:
  struct alignas(cache_line) Run {
    Plan plan;
    const Stage* stage = nullptr;
    /// Only for a stage with dependencies; otherwise the steps start in turn.
    std::unique_ptr<StageGraph> graph;
    std::vector<Agent> cpus;
    Time stalled;
    RunId id = no_id;
    RunId next_ready = no_id;
    RequestId request = no_id;
    Rank rank = 0;
    std::uint32_t line = 0;
    std::uint32_t started = 0;
    std::uint32_t unfinished = 0;
    std::uint32_t free_steps = 0;
    bool is_ready = false;

    /// False if there is none.
    bool begin(const Stage* next);
    [[gnu::noinline]] void replace_graph();
    std::uint32_t start_next();
    /// The step finishes with the request, or now if there is none.
    void await(std::uint32_t step, Request* pending);
    void finish(std::uint32_t step);
  };

  void advance(Agent& agent, Run& run);
  [[gnu::noinline]] void start_on_own_cpus(const Agent& agent, Run& run);
  [[gnu::noinline]] void end(Agent& agent, Run& run);
  /// Returns the request that the step waits for, if any.
  Request* perform(Agent& cpu, const Run& run, const Step& step);
  void mark_ready(Run& run);

  Engine& engine_;
  Pool<Run> runs_;
};

}  // namespace tryst
