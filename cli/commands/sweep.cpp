#include "study/sweep/sweep.hpp"

#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/options/common_options.hpp"
#include "cli/terminal/output.hpp"
#include "report/html/sweep_page.hpp"
#include "report/pictures/sequence.hpp"
#include "report/what_if/sweep_report.hpp"
#include "sim/files/files.hpp"

namespace tryst::cli {
namespace {

Sweep sweep_with_progress(const SweepRequest& request) {
  ProgressLine line;
  const auto show = [&line](const SweepProgress& progress) {
    line.update([&] {
      return fmt::format("{} of {} runs{}{}", progress.finished, progress.runs,
                         progress.resumed > 0 ? fmt::format(", {} resumed", progress.resumed) : "",
                         progress.failed > 0 ? fmt::format(", {} failed", progress.failed) : "");
    });
  };
  return run_sweep(request, {.record = sweep_record, .draw = sweep_chart, .on_progress = show});
}

struct SweepCommand {
  SweepRequest request;
  std::string csv_file;
  std::string page;
  std::optional<SweepCharts> charts;
  bool json = false;

  void declare(Syntax& syntax) {
    add_workload_argument(syntax, request.scenario).required();
    add_variation(syntax, "--vary", false,
                  "Try a,b,c or a range: 1..8, 8B..1MiB, 2..512:x4, 0us..9us:+3us. KEY is a "
                  "machine key, a parameter, env.NAME, ranks, ppn, map, allocation, seed, machine "
                  "or workload. In a program's arguments, {KEY} becomes the value");
    add_variation(syntax, "--with", true, "Change this key in step with the --vary before it");
    syntax.option("--seeds", "N", request.seeds, "Run each point with N seeds, for an interval");
    add_scenario_options(syntax, request.scenario);
    add_region_option(syntax, request.scenario);
    syntax.flag("--rerun", request.reruns, "Run a program at every point, and replay nothing");
    syntax.output("--csv", "FILE", csv_file, "Write a row for each run");
    add_page_option(syntax, page, "Write a page with plots, and sliders that show each run");
    add_chart_options(syntax);
    add_json_flag(syntax, json);
    syntax.option("-j,--threads", "N", request.threads, "Runs at once (default: one on each core)");
    syntax.output("--journal", "FOLDER", request.journal,
                  "Keep finished runs here, and reuse those that it has", OutputKind::folder);
    syntax.each("--part", "I/N", "Do only this part (default: as mpirun or a Slurm array says)",
                [this](const std::string& text) { request.share = parse_share(text); });
    syntax.option("--max-runs", "N", request.most_runs, "Refuse a larger sweep (default: 100000)");
  }

  void add_chart_options(Syntax& syntax) {
    syntax.each("--charts", "auto|all|none",
                fmt::format("The runs whose sequence chart the page holds (default: auto, which is "
                            "all of up to {} small runs; at most {})",
                            most_charts_by_default, most_charts),
                [this](const std::string& text) {
                  charts = named_value<SweepCharts>(text, sweep_charts_names);
                });
    syntax.each("--show-ranks", "RANKS", "The ranks that the charts show, as in 0-3,8",
                [this](const std::string& text) { request.recording.ranks = parse_ranks(text); });
    syntax.each("--window", "FROM..TO", "The time that they show, as in 10us..2ms",
                [this](const std::string& text) { request.recording.window = parse_window(text); });
  }

  SweepRequest request_with_charts() const {
    const RecordingOptions& shown = request.recording;
    const bool has_choice =
        !shown.ranks.empty() || shown.window.from > Time() || shown.window.until < Time::max();
    SweepRequest whole = request;
    if (page.empty()) {
      if (charts || has_choice) throw InputError("--charts, --show-ranks and --window need --html");
      return whole;
    }
    whole.charts = charts.value_or(has_choice ? SweepCharts::all : SweepCharts::automatic);
    whole.recording.most_ranks = Sequence::most_ranks;
    return whole;
  }

  void add_variation(Syntax& syntax, std::string name, bool follows, std::string help) {
    syntax
        .pairs(std::move(name), "KEY=VALUES", std::move(help),
               [this, follows](const auto& key, const auto& values) {
                 request.variations.push_back({key, values, follows});
               })
        .in_order();
  }

  ExitStatus run() const {
    const Sweep sweep = sweep_with_progress(request_with_charts());
    if (!sweep.runs.empty()) report(sweep);
    sweep.discard_journal();
    print_note(journal_note(sweep));
    print_warnings(sweep_warnings(sweep));
    check_some_finished(sweep);
    return ExitStatus::done;
  }

  void report(const Sweep& sweep) const {
    if (!csv_file.empty()) write_atomically(csv_file, sweep_csv(sweep));
    if (!page.empty()) write_atomically(page, sweep_page(sweep));
    print_findings(json, {[&] { return sweep_text(sweep); }, [&] { return sweep_json(sweep); }});
  }
};

}  // namespace

void add_sweep(Syntax& tryst) {
  tryst.command<SweepCommand>(
      "sweep", "Simulate every combination of some settings",
      "tryst sweep halo -m dragonfly --vary size=1KiB..1MiB:x4 --vary map=block,random --seeds 3");
}

}  // namespace tryst::cli
