#include "study/trace_conversion.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <exception>
#include <optional>

#include <fmt/format.h>

#include "machine/checks.hpp"
#include "sim/error.hpp"
#include "sim/files/file_guard.hpp"
#include "sim/files/output_target.hpp"
#include "sim/text.hpp"
#include "traces/convert/capture.hpp"
#include "traces/convert/host_only.hpp"
#include "traces/goal/reader.hpp"
#include "traces/model/trace_builder.hpp"
#include "traces/noise/interruptions.hpp"
#include "traces/replay/replay.hpp"

namespace tryst {
namespace {

bool names_trace(const ScenarioRequest& request) {
  return !request.program && !find_builtin_pattern(request.workload) &&
         trace::is_trace(request.workload);
}

/// A trace holds only what ranks do.
CollectiveConfig without_switches(CollectiveConfig config) {
  config.switches = {};
  return config;
}

/// The machine's choice of collectives, for the scenario's placement.
struct ScenarioPlanner {
  explicit ScenarioPlanner(const Scenario& scenario)
      : localities(localities_of(scenario.placement, scenario.machine)),
        planner(without_switches(scenario.machine.collectives), localities) {}

  std::vector<Locality> localities;
  Planner planner;
};

/// On a node whose memory no other rank is using.
Time time_of_local_step(const MpiConfig& mpi, const Step& step) {
  const Time missing = std::max(step.bytes - mpi.cache_size / 2, 0_B) / mpi.cache_miss_bandwidth;
  if (step.kind == Step::Kind::copy) return step.bytes / mpi.copy_bandwidth + missing;
  return mpi.reduce_setup + step.bytes / mpi.reduce_bandwidth + missing;
}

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
  trace = trace::replayable(std::move(trace), options);
  if (options.keeps_interruptions && trace::has_real_clock(trace)) {
    for (trace::RankSurvey& rank : trace.ranks) rank.header.clock = trace::Header::settled_clock;
  }
  return trace::rewritten(trace::without_interruptions(std::move(trace)),
                          [&](trace::Event& event) { options.apply(event); });
}

/// Nothing if the run is long, or cannot finish.
std::optional<Time> time_if_short(const Scenario& scenario, const trace::Trace& trace) {
  struct TooLong : std::exception {};
  constexpr std::int64_t most = 1'000'000;
  std::int64_t events = 0;
  for (const trace::RankSurvey& rank : trace.ranks) events += rank.events;
  if (events > most) return std::nullopt;
  std::atomic<std::int64_t> messages = 0;
  const auto count = [&](Rank /*source*/, Rank /*destination*/, Bytes /*bytes*/) {
    if (++messages > most) throw TooLong();
  };
  try {
    return simulate(scenario, {.job = {.on_payload = count}}).job.time;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

/// No list of losses foresees all that matters on a machine, so the output is also replayed.
std::optional<std::string> difference_in_replay(Scenario scenario, const trace::Trace& trace,
                                                trace::Format format,
                                                const std::filesystem::path& output) {
  constexpr double tolerance = 0.01;
  if (OutputTarget(output).is_stream()) return std::nullopt;
  const auto time = time_if_short(scenario, trace);
  if (!time) return std::nullopt;
  const Limits& limits = scenario.request.limits;
  try {
    const Peek peek;
    scenario.workload = format == trace::Format::goal ? read_goal(output, limits)
                                                      : trace::load_replay(output, {}, limits);
    const Time replayed = simulate(scenario).job.time;
    if (std::abs(replayed.seconds() - time->seconds()) <= tolerance * time->seconds())
      return std::nullopt;
    return fmt::format("{}: on this machine it replays in {}, where {} takes {}.", output.string(),
                       to_string(replayed), trace.name, to_string(*time));
  } catch (const DeadlockError&) {
    return fmt::format("{}: on this machine its replay is a deadlock, where {} takes {}.",
                       output.string(), trace.name, to_string(*time));
  }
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
  if (format != trace::Format::tryst) {
    const std::string_view name = trace::format_names[static_cast<std::size_t>(format)];
    trace = trace::on_hosts_only(std::move(trace), fmt::format("the format {}", name));
  }
  ScenarioPlanner collectives(scenario);
  std::vector<std::string> warnings = trace.warnings();
  // No other format has a place for what the recorder saw of them.
  if (format == trace::Format::otf2) trace = trace::without_interruptions(std::move(trace));
  const trace::CollectiveModel model{
      collectives.planner,
      [&](const Step& step) { return time_of_local_step(scenario.machine.protocols.mpi, step); }};
  for (std::string& loss : write_trace(trace, format, output, model)) {
    warnings.push_back(std::move(loss));
  }
  if (auto difference = difference_in_replay(scenario, trace, format, output)) {
    warnings.push_back(std::move(*difference));
  }
  return warnings;
}

}  // namespace tryst
