#include "study/skeleton/skeleton.hpp"

#include <algorithm>
#include <filesystem>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/error.hpp"
#include "sim/text.hpp"
#include "study/skeleton/lua/script.hpp"
#include "traces/convert/host_only.hpp"
#include "traces/formats.hpp"
#include "traces/noise/interruptions.hpp"
#include "traces/replay/replay.hpp"

namespace tryst {
namespace {

/// They are all held in memory, at about 100 bytes each.
constexpr std::int64_t most_skeleton_events = 50'000'000;

trace::Trace read_whole_trace(const std::string& path, const Limits& limits) {
  if (std::filesystem::exists(path) && !trace::is_trace(path)) {
    throw InputError({path}, "it is not a trace; `tryst trace convert` makes one of any workload");
  }
  trace::Trace trace = trace::read_trace(path, limits);
  if (!trace.is_complete()) {
    throw InputError({path},
                     "the trace is cut short before MPI_Finalize\n" + trace.describe_cuts());
  }
  if (trace.size() < 2) throw InputError({path}, "a trace of one rank has no traffic to go by");
  return trace::without_interruptions(trace::on_hosts_only(std::move(trace), "a skeleton"));
}

std::vector<trace::Trace> read_in_order_of_size(const SkeletonRequest& request) {
  if (request.traces.size() < 2) {
    throw InputError(
        "a skeleton needs traces on at least two numbers of ranks, and four are better");
  }
  std::vector<trace::Trace> traces;
  std::int64_t events = 0;
  for (const std::string& path : request.traces) {
    trace::Trace trace = read_whole_trace(path, request.scenario.limits);
    for (const trace::RankSurvey& rank : trace.ranks) events += rank.events;
    if (events > most_skeleton_events) {
      throw InputError({path},
                       fmt::format("the traces have more than {} in all; record fewer steps",
                                   counted(most_skeleton_events, "event")));
    }
    const auto place = std::ranges::lower_bound(traces, trace.size(), {}, &trace::Trace::size);
    if (place != traces.end() && place->size() == trace.size()) {
      throw InputError({path}, fmt::format("it has {}, as {} has; give one trace of each size",
                                           counted(trace.size(), "rank"), place->name));
    }
    traces.insert(place, std::move(trace));
  }
  return traces;
}

/// A trace, and patterns on as many ranks.
class SkeletonTrial {
 public:
  SkeletonTrial(const SkeletonRequest& request, const trace::Trace& trace)
      : file_(request.file),
        scenario_(scenario_of(request.scenario, trace)),
        replayed_(totals_of(scenario_)) {}

  const std::string& machine() const { return scenario_.machine.name; }
  const Skeleton::Totals& replayed() const { return replayed_; }

  Skeleton::Totals run(const std::string& lua) const {
    Scenario scenario = scenario_;
    scenario.workload = load_pattern({file_, lua});
    return totals_of(scenario);
  }

  /// The pattern of a model whose largest trace this is. Real compute has longer tails than its
  /// variance tells, and varies in runs, so the spreads are scaled to make the ranks wait as long
  /// as they do in the replay.
  std::string pattern_of(const skeleton::Model& model) const {
    constexpr double least_effect = 0.01;
    const auto with_spreads = [&](double factor) {
      skeleton::Model scaled = model;
      for (skeleton::Laws& laws : scaled.laws) laws.spread *= factor;
      return script_of(scaled, scenario_.request.workload);
    };
    std::string measured = with_spreads(1);
    const std::string doubled = with_spreads(2);
    if (doubled == measured) return measured;
    const double time = run(measured).time.seconds();
    const double effect = run(doubled).time.seconds() - time;
    if (effect < least_effect * time) return measured;
    return with_spreads(std::clamp(1 + (replayed_.time.seconds() - time) / effect, 0.5, 3.0));
  }

 private:
  static Scenario scenario_of(ScenarioRequest request, const trace::Trace& trace) {
    request.workload = trace.name;
    return prepare(request, [&] { return trace::replay(trace); });
  }

  static Skeleton::Totals totals_of(const Scenario& scenario) {
    const JobResult job = simulate(scenario).job;
    return {job.messages, job.bytes, job.time};
  }

  std::string file_;
  Scenario scenario_;
  Skeleton::Totals replayed_;
};

void check_one_program(const skeleton::Model& model, std::span<const trace::Trace> traces,
                       std::vector<std::string>& warnings) {
  constexpr double usual_share = 0.8;
  constexpr double least_share = 0.4;
  for (std::size_t i = 0; i + 1 < traces.size(); ++i) {
    const double share = model.shares_in_common[i];
    const std::string fact = fmt::format("only {:.0f}% of its calls are like those of {}",
                                         100 * share, traces.back().name);
    if (share < least_share) {
      throw InputError({traces[i].name}, fact + "; give traces of one build of one program");
    }
    if (share < usual_share) {
      warnings.push_back(fmt::format("{}: {}, so the laws may be wrong.", traces[i].name, fact));
    }
  }
}

void warn_of_grids(const skeleton::Model& model, std::span<const trace::Trace> traces,
                   std::vector<std::string>& warnings) {
  for (std::size_t i = 0; i < traces.size(); ++i) {
    const skeleton::Grid& grid = model.grids[i];
    if (model.grid_rule.extents_for(grid.size()) == grid.extents) continue;
    warnings.push_back(fmt::format(
        "{}: its grid is {}, which the pattern would not choose. Give the pattern -p grid.",
        traces[i].name, fmt::join(grid.extents, "x")));
  }
  const skeleton::Grid& largest = model.grids.back();
  for (int axis = 0; axis < largest.axes(); ++axis) {
    if (largest.extents[axis] > 2 || model.grid_rule.axes[axis].fixed != 0) continue;
    warnings.push_back(fmt::format(
        "{}: on its grid of {}, some ranks have one neighbour for both directions, so those are "
        "guessed. Add a trace with three ranks or more along every axis.",
        traces.back().name, fmt::join(largest.extents, "x")));
    break;
  }
}

Skeleton described(const skeleton::Model& model, std::span<const trace::Trace> traces) {
  Skeleton result;
  for (std::size_t i = 0; i < traces.size(); ++i) {
    result.sources.push_back({traces[i].name, traces[i].size(), model.grids[i].extents});
  }
  for (const skeleton::Statement& statement : model.outline) {
    if (statement.type == skeleton::Statement::Type::begin_steps) result.steps = statement.passes;
  }
  for (const auto& [site, volume] : model.left_out) {
    result.omissions.push_back(
        {site, volume.share_of_calls(model.all), volume.share_of_bytes(model.all)});
  }
  std::ranges::stable_sort(result.omissions, std::greater(), &Skeleton::Omission::share_of_bytes);
  result.warnings = traces.back().warnings();
  check_one_program(model, traces, result.warnings);
  warn_of_grids(model, traces, result.warnings);
  return result;
}

}  // namespace

Skeleton make_skeleton(const SkeletonRequest& request) {
  const std::vector<trace::Trace> traces = read_in_order_of_size(request);
  const trace::Trace& largest = traces.back();
  const SkeletonTrial trial(request, largest);
  const skeleton::Model model = skeleton::model_of(traces);
  Skeleton result = described(model, traces);
  result.machine = trial.machine();
  result.replayed = trial.replayed();
  try {
    result.lua = trial.pattern_of(model);
    result.fitted = trial.run(result.lua);
  } catch (const std::runtime_error& error) {
    throw InputError({largest.name},
                     fmt::format("its ranks call MPI in orders that Tryst cannot make one pattern "
                                 "of. The attempt ended so:\n{}",
                                 error.what()));
  }

  const auto smaller = std::span(traces).first(traces.size() - 1);
  try {
    result.predicted =
        trial.run(SkeletonTrial(request, smaller.back()).pattern_of(skeleton::model_of(smaller)));
  } catch (const std::runtime_error& error) {
    result.warnings.push_back(
        fmt::format("The skeleton is unchecked, since that of the smaller traces fails on {}: {}",
                    counted(largest.size(), "rank"), split_lines(error.what()).front()));
  }
  return result;
}

}  // namespace tryst
