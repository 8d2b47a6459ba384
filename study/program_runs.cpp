#include "study/program_runs.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "machine/checks.hpp"
#include "programs/run/adjusted.hpp"
#include "programs/run/live_workload.hpp"
#include "sim/files/file_guard.hpp"
#include "study/summary.hpp"
#include "traces/convert/capture.hpp"
#include "traces/formats.hpp"
#include "workload/loops/loop_region.hpp"

namespace tryst {
namespace {

/// Whether the same ranks share a node.
bool groups_alike(const Placement& first, const Placement& second) {
  std::map<NodeId, NodeId> partners;
  for (std::size_t rank = 0; rank < first.size(); ++rank) {
    if (partners.try_emplace(first[rank].node, second[rank].node).first->second !=
        second[rank].node)
      return false;
  }
  return nodes_used(first) == nodes_used(second);
}

}  // namespace

std::shared_ptr<ProgramRuns> ProgramRuns::variant(Options options) const {
  auto other = std::make_shared<ProgramRuns>(std::move(options));
  other->turns_ = turns_;
  return other;
}

Workload ProgramRuns::outline() const {
  live::executable_of(options_.command);
  for (const std::string& word : options_.command.words) {
    note_if_file(word);
    note_if_file(word.substr(word.find('=') + 1));
  }
  return {.file = options_.command.words.front()};
}

Scenario ProgramRuns::placed(const ScenarioRequest& request) const {
  ScenarioRequest plain = request;
  plain.program = nullptr;
  plain.region.clear();
  Scenario scenario = prepare(plain, [this] { return outline(); });
  scenario.request.program = request.program;
  scenario.request.region = request.region;
  return scenario;
}

/// A program that looks at its nodes is run again for another number of them.
const ProgramRuns::Run* ProgramRuns::find(const Scenario& scenario) const {
  const auto found = std::ranges::find_if(runs_, [&](const Run& run) {
    return run.trace.size() == std::ssize(scenario.placement) &&
           (!run.placement || nodes_used(*run.placement) == nodes_used(scenario.placement));
  });
  return found == runs_.end() ? nullptr : &*found;
}

void ProgramRuns::run_if_new(const Scenario& scenario, const Simulate& simulate) {
  const std::scoped_lock lock(turns_->mutex);
  if (failure_) std::rethrow_exception(failure_);
  try {
    if (find(scenario) == nullptr) run(scenario, true, simulate);
  } catch (const RealRunError&) {
    failure_ = std::current_exception();
    throw;
  }
}

Workload ProgramRuns::replay_for(const Scenario& scenario) {
  const std::scoped_lock lock(turns_->mutex);
  run_if_new(scenario, [](const Scenario& live) { simulate(live); });
  const Run& kept = *find(scenario);
  Workload replay = trace::replay(kept.trace, trace::replay_options(scenario.request.parameters));
  replay.warnings.insert(replay.warnings.end(), scenario.workload.warnings.begin(),
                         scenario.workload.warnings.end());
  if (kept.placement && !groups_alike(*kept.placement, scenario.placement)) {
    replay.warnings.push_back(
        fmt::format("{} asks which ranks share a node, and is replayed with the answer that it got "
                    "under another mapping.",
                    replay.file));
  }
  return replay;
}

void ProgramRuns::prepare_and(const ScenarioRequest& request, bool is_needed_again,
                              const Simulate& simulate) {
  const trace::ReplayOptions replay = trace::replay_options(request.parameters);
  const bool keeps_trace = is_needed_again || !options_.trace_folder.empty();
  const bool loses_compute = keeps_trace && replay.compute_scale == 0;
  const bool removes_interruptions =
      options_.command.measures_compute && replay.compute_scale > 0 && !replay.keeps_interruptions;
  Scenario scenario = placed(request);
  // The main loop is known only once the program has ended.
  if (find(scenario) != nullptr || request.region == loop_region || loses_compute)
    return simulate(prepare(request));
  scenario.workload.region = request.region;
  run(std::move(scenario), keeps_trace || removes_interruptions, simulate);
  if (!removes_interruptions || runs_.back().depends_on_timing) return;
  const Scenario settled = prepare(request);
  if (settled.workload.interruptions->removed_s > 0) simulate(settled);
}

void ProgramRuns::run(Scenario scenario, bool keeps_trace, const Simulate& simulate) {
  refuse_failures(scenario.machine, "a program");
  turns_->input.rewind();
  trace::ReplayOptions adjustments = trace::replay_options(scenario.request.parameters);
  live::ProgramCommand command = options_.command;
  // A loop that polls must take some time.
  if (adjustments.compute_scale == 0) {
    command.measures_compute = command.measures_compute && keeps_trace;
    adjustments.compute_scale = 1;
  }
  const auto findings = std::make_shared<live::Findings>();
  Workload workload = live::live_workload(command, adjustments.compute_scale, findings);
  workload.warnings = scenario.workload.warnings;
  workload.region = scenario.workload.region;
  const auto simulate_as = [&](const Workload& chosen) {
    scenario.workload =
        scenario.request.parameters.empty() ? chosen : live::adjusted(chosen, adjustments);
    simulate(scenario);
  };
  if (!keeps_trace) return simulate_as(workload);

  const auto ranks = static_cast<Rank>(scenario.placement.size());
  const std::string folder =
      options_.trace_folder + (options_.varies_ranks ? fmt::format("-{}", ranks) : "");
  if (!options_.trace_folder.empty()) trace::check_destination(trace::Format::tryst, folder);
  const std::vector<Locality> localities = localities_of(scenario.placement, scenario.machine);
  Planner planner(scenario.machine.collectives, localities);
  const trace::Measuring measuring{command.measures_compute ? "cpu" : "none",
                                   [&](Rank rank) { return std::span(findings->paces[rank]); }};
  Run& kept = runs_.emplace_back(trace::capture(workload, ranks, planner, simulate_as, measuring));
  kept.depends_on_timing = findings->depends_on_timing;
  kept.trace.remarks.clear();
  if (findings->depends_on_nodes) kept.placement = scenario.placement;
  if (!options_.trace_folder.empty())
    trace::write_trace(kept.trace, trace::Format::tryst, folder, {planner});
}

}  // namespace tryst
