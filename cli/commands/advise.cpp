#include "cli/commands/commands.hpp"
#include "cli/options/common_options.hpp"
#include "cli/terminal/output.hpp"
#include "report/what_if/advice_report.hpp"
#include "sim/text.hpp"

namespace tryst::cli {
namespace {

Advice advise_with_progress(const AdviceRequest& request) {
  ProgressLine line;
  return advise(request, [&line](const std::string& text) { line.update([&] { return text; }); });
}

struct Advise {
  AdviceRequest request;
  bool json = false;

  void declare(Syntax& syntax) {
    add_workload_argument(syntax, request.scenario).required();
    add_scenario_options(syntax, request.scenario);
    add_region_option(syntax, request.scenario);
    syntax.option("--seeds", "N", request.seeds,
                  "Compare the mean times of N seeds (default: 8 if the seed matters)");
    syntax.each("--skip", "TOPIC,...", "Leave out some topics, such as algorithm or mapping",
                [this](const std::string& text) {
                  for (const std::string_view name : split_words(text, ", ")) {
                    request.skipped.push_back(named_value<Topic>(name, topic_names));
                  }
                });
    add_assume_option(syntax, request.assumed);
    add_budget_option(syntax, request.budget);
    add_json_flag(syntax, json);
  }

  ExitStatus run() const {
    const Advice advice = advise_with_progress(request);
    print_findings(json,
                   {[&] { return advice_text(advice); }, [&] { return advice_json(advice); }});
    print_warnings(advice.warnings);
    return ExitStatus::done;
  }
};

}  // namespace

void add_advise(Syntax& tryst) {
  tryst.command<Advise>("advise", "Rank the changes to a job script by what they would gain",
                        "tryst advise overlap -m mahti -n 2 -p size=16MiB");
}

}  // namespace tryst::cli
