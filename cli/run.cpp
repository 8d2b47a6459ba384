#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/common_options.hpp"
#include "cli/output.hpp"
#include "report/run_report.hpp"
#include "sim/text.hpp"

namespace tryst::cli {
namespace {

RunResult simulate_with_progress(const Scenario& scenario, RunOptions options) {
  options.job.explain |= is_quick_to_explain(scenario);
  ProgressLine line;
  options.on_progress = [&line](const RunProgress& progress) {
    line.update([&] {
      return fmt::format("{} simulated, {} events, {} of {} finished",
                         to_string(progress.simulated),
                         with_commas(static_cast<std::int64_t>(progress.events)),
                         with_commas(progress.ranks_finished), counted(progress.ranks, "rank"));
    });
  };
  return simulate(scenario, options);
}

struct Run {
  ScenarioRequest request;
  RunOptions options;
  RunDetails details;
  bool json = false;

  void declare(Syntax& syntax) {
    add_workload_argument(syntax, request).required();
    add_scenario_options(syntax, request);
    syntax.flag("--per-rank", details.per_rank, "Also show each rank's times");
    syntax.flag("--algorithms", details.algorithms,
                "Also show each collective's algorithm, and why");
    syntax.flag("--explain", options.job.explain,
                "Find the critical path and the overlap, even above 512 ranks");
    add_json_flag(syntax, json);
  }

  ExitStatus run() const {
    const Scenario scenario = prepare(request);
    const RunResult result = simulate_with_progress(scenario, options);
    print(json ? run_json(scenario, result, details) : run_text(scenario, result, details));
    print_warnings(result.job.warnings);
    return ExitStatus::done;
  }
};

}  // namespace

void add_run(Syntax& tryst) {
  tryst.command<Run>("run", "Simulate a workload on a machine",
                     "tryst run allreduce -m dragonfly -n 1024 --ppn 8 -p size=1MiB --algorithms");
}

}  // namespace tryst::cli
