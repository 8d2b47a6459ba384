#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/options/common_options.hpp"
#include "cli/terminal/output.hpp"
#include "report/mapping/jobs_report.hpp"

namespace tryst::cli {
namespace {

/// One JOB argument, which has the form of a command line.
ScenarioRequest parse_job(const std::string& text, ScenarioRequest request) {
  Syntax syntax("JOB", "One job of `tryst jobs`.", "halo -n 512 --allocation scattered");
  add_workload_argument(syntax, request).required();
  add_job_options(syntax, request);
  located({fmt::format("\"{}\"", text)}, [&] { syntax.read(text); });
  return request;
}

struct Jobs {
  std::vector<std::string> jobs;
  ScenarioRequest common;
  std::optional<Rate> background;
  Bytes background_size = BackgroundLoad().message_size;
  bool json = false;

  void declare(Syntax& syntax) {
    syntax
        .many("JOB", "", jobs,
              "A workload with its own -n, --ppn, -p, --map, --bind and --allocation, in quotes")
        .required();
    add_scenario_options(syntax, common);
    syntax.option(
        "--background", "RATE", background,
        "Add traffic: each node outside the jobs sends to random others at this rate, as in 2GB/s");
    syntax.option("--background-size", "SIZE", background_size,
                  "The size of the background's messages (default: 128KiB)");
    add_json_flag(syntax, json);
  }

  ExitStatus run() const {
    SharedRunRequest request;
    for (const std::string& job : jobs) request.jobs.push_back(parse_job(job, common));
    if (background) {
      if (background->is_unlimited() || background_size == 0_B) {
        throw InputError({"--background"},
                         "it needs a finite rate, and messages that are not empty");
      }
      request.background = {*background, background_size};
    }
    const SharedRun result = simulate_shared(request);
    print_findings(json, {[&] { return jobs_text(result); }, [&] { return jobs_json(result); }});
    print_warnings(result.warnings);
    return ExitStatus::done;
  }
};

}  // namespace

void add_jobs(Syntax& tryst) {
  tryst.command<Jobs>(
      "jobs", "Run several jobs at once, and show how each is slowed",
      "tryst jobs 'halo -n 256' 'alltoall -n 64' -m dragonfly --allocation scattered");
}

}  // namespace tryst::cli
