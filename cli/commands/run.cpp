#include <algorithm>

#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/options/common_options.hpp"
#include "cli/terminal/output.hpp"
#include "report/run/run_report.hpp"
#include "report/run_pictures.hpp"
#include "sim/parallel.hpp"
#include "sim/text.hpp"
#include "study/program_runs.hpp"

namespace tryst::cli {
namespace {

RunOptions with_progress(RunOptions options, const Scenario& scenario, ProgressLine& line) {
  options.job.explain |= is_quick_to_explain(scenario);
  // A program shows its own progress, and would write into the line.
  if (scenario.request.program) return options;
  options.on_progress = [&line](const RunProgress& progress) {
    line.update([&] {
      return fmt::format("{} simulated, {} events, {} of {} finished",
                         to_string(progress.simulated),
                         with_commas(static_cast<std::int64_t>(progress.events)),
                         with_commas(progress.ranks_finished), counted(progress.ranks, "rank"));
    });
  };
  return options;
}

bool has_chart(const RecordedRun& run) { return !run.timeline.ranks.empty(); }

/// `request` with the options in `text` on top of its own.
ScenarioRequest changed_by(const std::string& text, ScenarioRequest request) {
  Syntax syntax("--versus", "The second run of `tryst run`.", "--map random");
  add_workload_argument(syntax, request);
  add_scenario_options(syntax, request);
  add_region_option(syntax, request);
  syntax.read(text);
  return request;
}

void add_picture_options(Syntax& syntax, PictureRequest& pictures) {
  syntax.flag("--diagram", pictures.diagram, "Also print a message sequence chart");
  syntax.output("--svg", "FILE", pictures.svg, "Save that chart as a picture");
  syntax.output("--perfetto", "FILE", pictures.perfetto, "Write a trace for ui.perfetto.dev");
  add_page_option(syntax, pictures.html,
                  "Write a page with the timeline, the queues, the traffic and the links");
  syntax.each("--show-ranks", "RANKS", "The ranks that pictures show in detail, as in 0-3,8",
              [&pictures](const std::string& text) { pictures.ranks = parse_ranks(text); });
  syntax.each("--window", "FROM..TO", "The time that they show, as in 10us..2ms",
              [&pictures](const std::string& text) { pictures.window = parse_window(text); });
  syntax.each("--versus", "'OPTIONS'",
              "Compare with the same run under other options, as in '--map random'",
              [&pictures](const std::string& text) {
                if (trim(text).empty()) throw InputError("it is empty");
                pictures.versus += (pictures.versus.empty() ? "" : " ") + text;
              });
}

struct Run {
  ScenarioRequest request;
  RunOptions options;
  RunDetails details;
  PictureRequest pictures;
  bool json = false;

  void declare(Syntax& syntax) {
    add_workload_argument(syntax, request).required();
    add_scenario_options(syntax, request);
    add_region_option(syntax, request);
    syntax.flag("--per-rank", details.per_rank, "Also show each rank's times");
    syntax.flag("--algorithms", details.algorithms,
                "Also show each collective's algorithm, and why");
    syntax.flag("--sites", details.sites, "Also show every call site's calls, time and waiting");
    syntax.flag("--explain", options.job.explain,
                "Find the critical path, the overlap and the call sites, even above 512 ranks");
    options.job.parallelism.threads = static_cast<int>(usable_cores());
    syntax.each("--threads", "N",
                "How many threads a large run may use; all cores unless given. No result depends "
                "on it",
                [this](const std::string& text) {
                  const auto threads = Codec<std::int64_t>::read({text});
                  if (threads < 1) throw InputError("it must be at least 1");
                  options.job.parallelism.threads =
                      static_cast<int>(std::min<std::int64_t>(threads, Simulation::most_shards));
                });
    add_picture_options(syntax, pictures);
    add_json_flag(syntax, json);
  }

  ExitStatus run() const {
    const std::vector<RecordedRun> runs = simulate_all();
    print_warnings(write_pictures(pictures, runs));
    if (pictures.diagram && json) print_note(diagrams_text(pictures, runs));
    if (pictures.diagram && !json) print(diagrams_text(pictures, runs));
    print_findings(json, {[&] { return runs_text(pictures, runs, details); },
                          [&] { return runs_json(runs, details); }});
    if (console().shows_charts() && std::ranges::all_of(runs, has_chart))
      console().show_chart(chart_svg(pictures, runs));
    for (const RecordedRun& each : runs) {
      if (each.result) print_warnings(each.result->job.warnings);
    }
    throw_if_deadlocked(pictures, runs);
    return ExitStatus::done;
  }

  std::vector<RecordedRun> simulate_all() const {
    std::optional<ScenarioRequest> second;
    std::optional<Scenario> prepared;
    if (!pictures.versus.empty()) {
      located({"--versus"}, [&] {
        second = changed_by(pictures.versus, request);
        // So that a mistake in it shows before the first run.
        prepared = second->program ? second->program->placed(*second) : prepare(*second);
      });
    }
    std::vector<RecordedRun> runs;
    simulate_into(runs, request, second.has_value());
    if (second && second->program) simulate_into(runs, *second, false);
    if (second && !second->program) runs.push_back(record(*prepared));
    return runs;
  }

  RecordedRun record(const Scenario& scenario) const {
    ProgressLine line;
    const RunOptions chosen = with_progress(options, scenario, line);
    // Recording would slow a large run, which can use all cores unless it is explained.
    const bool wants_chart = console().shows_charts() && chosen.job.explain;
    return record_run(scenario, plan_recording(pictures, wants_chart), chosen);
  }

  void simulate_into(std::vector<RecordedRun>& runs, const ScenarioRequest& wanted,
                     bool has_next) const {
    if (!wanted.program) return runs.push_back(record(prepare(wanted)));
    const std::size_t before = runs.size();
    try {
      wanted.program->prepare_and(wanted, has_next, [&](const Scenario& scenario) {
        if (runs.size() > before) runs.pop_back();
        runs.push_back(record(scenario));
        if (!runs.back().result) throw DeadlockError(runs.back().deadlock);
      });
    } catch (const DeadlockError&) {
      // No trace is kept of it, but it is still drawn.
      if (runs.size() == before) throw;
    }
  }
};

}  // namespace

void add_run(Syntax& tryst) {
  tryst.command<Run>("run", "Simulate a workload on a machine",
                     "tryst run allreduce -m dragonfly -n 1024 --ppn 8 -p size=1MiB --algorithms");
}

}  // namespace tryst::cli
