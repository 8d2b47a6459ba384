#include "study/trace_conversion.hpp"

#include <fmt/core.h>

#include "sim/text.hpp"
#include "study/machine/checks.hpp"
#include "traces/convert/capture.hpp"
#include "traces/replay/replay.hpp"
#include "traces/trace_builder.hpp"

namespace tryst {
namespace {

bool names_trace(const ScenarioRequest& request) {
  return !find_builtin_pattern(request.workload) && trace::is_trace(request.workload);
}

/// The machine's choice of collectives, for the scenario's placement.
struct ScenarioPlanner {
  explicit ScenarioPlanner(const Scenario& scenario)
      : localities(localities_of(scenario.placement, scenario.machine)),
        planner(scenario.machine.collectives, localities) {}

  std::vector<Locality> localities;
  Planner planner;
};

trace::Trace simulated_trace(const Scenario& scenario) {
  refuse_failures(scenario.machine, "a trace");
  const auto ranks = static_cast<Rank>(scenario.placement.size());
  ScenarioPlanner collectives(scenario);
  return trace::capture(scenario.workload, ranks, collectives.planner,
                        [&](const Workload& watched) {
                          Scenario observed = scenario;
                          observed.workload = watched;
                          simulate(observed);
                        });
}

trace::Trace read_as_asked(const ScenarioRequest& request) {
  trace::Trace trace = trace::read_trace(request.workload, request.limits);
  if (request.parameters.empty()) return trace;
  const trace::ReplayOptions options = trace::replay_options(request.parameters);
  return trace::rewritten(trace::replayable(std::move(trace), options),
                          [&](trace::Event& event) { options.apply(event); });
}

}  // namespace

trace::Trace trace_of(const ScenarioRequest& request) {
  if (!names_trace(request)) return simulated_trace(prepare(request));
  trace::Trace trace = read_as_asked(request);
  if (request.ranks && *request.ranks != trace.size()) {
    throw InputError({trace.name}, fmt::format("it has {}, but -n asks for {}",
                                               counted(trace.size(), "rank"), *request.ranks));
  }
  return trace;
}

std::vector<std::string> convert_workload(const ScenarioRequest& request, trace::Format format,
                                          const std::filesystem::path& output) {
  const Scenario scenario = prepare(request);
  trace::Trace trace = names_trace(request) ? read_as_asked(request) : simulated_trace(scenario);
  // OTF2 holds what each receive got, which SimGrid's traces do not tell.
  if (format == trace::Format::otf2 && names_trace(request) && !trace.is_recorded()) {
    trace = simulated_trace(scenario);
  }
  ScenarioPlanner collectives(scenario);
  std::vector<std::string> warnings = trace.warnings();
  for (std::string& loss : write_trace(trace, format, output, collectives.planner)) {
    warnings.push_back(std::move(loss));
  }
  return warnings;
}

}  // namespace tryst
