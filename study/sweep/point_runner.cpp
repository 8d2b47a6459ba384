#include "study/sweep/point_runner.hpp"

#include <filesystem>

#include "study/program_runs.hpp"

namespace tryst {

SweepRun PointRunner::outcome_at(std::size_t point, const Progress& on_progress) {
  SweepRun run;
  try {
    simulate_into(run, grid_.request_at(point), on_progress);
    return run;
  } catch (const DeadlockError& error) {
    return {.status = RunStatus::deadlock, .text = error.what(), .chart = std::move(run.chart)};
  } catch (const InputError& error) {
    return {.status = RunStatus::failed, .text = error.what()};
  } catch (const std::filesystem::filesystem_error& error) {
    return {.status = RunStatus::failed, .text = error.what()};
  } catch (const RealRunError& error) {
    if (!request_.reruns && !grid_.varies_arguments()) throw;
    has_seen_a_crash_ = true;
    return {.status = RunStatus::failed, .text = error.what()};
  }
}

void PointRunner::simulate_into(SweepRun& run, ScenarioRequest request,
                                const Progress& on_progress) {
  const auto simulate_and_draw = [&](const Scenario& scenario) {
    RunOptions options{.on_progress = on_progress};
    options.job.explain = is_quick_to_explain(scenario);
    const std::optional<RecordingOptions> recording = recording_for(scenario);
    const RecordedRun recorded = record_run(scenario, recording, options);
    if (recording) run.chart = callbacks_.draw(recorded);
    if (!recorded.result) throw DeadlockError(recorded.deadlock);
    run.time = recorded.result->job.time;
    run.text = callbacks_.record(scenario, *recorded.result);
  };
  if (request.program && request_.reruns) {
    request.program = request.program->variant(request.program->options());
    return request.program->prepare_and(request, false, simulate_and_draw);
  }
  // A program that deadlocks leaves no trace to draw later.
  if (request.program && may_draw())
    request.program->run_if_new(request.program->placed(request), simulate_and_draw);
  simulate_and_draw(prepare(request, [&] { return workloads_.load(request); }));
}

bool PointRunner::may_draw() const {
  return request_.charts == SweepCharts::all ||
         (request_.charts == SweepCharts::automatic && grid_.size() <= most_charts_by_default);
}

std::optional<RecordingOptions> PointRunner::recording_for(const Scenario& scenario) const {
  if (!may_draw() || (request_.charts != SweepCharts::all && !is_quick_to_explain(scenario)))
    return std::nullopt;
  RecordingOptions recording = request_.recording;
  // The number of ranks may vary.
  std::erase_if(recording.ranks, [&](Rank rank) { return rank >= std::ssize(scenario.placement); });
  return recording;
}

}  // namespace tryst
