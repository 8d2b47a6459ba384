#include "cli/commands/commands.hpp"
#include "cli/options/common_options.hpp"
#include "cli/terminal/output.hpp"
#include "report/mapping/links_report.hpp"

namespace tryst::cli {
namespace {

struct Links {
  ScenarioRequest request;
  std::int64_t top = 10;
  bool json = false;

  void declare(Syntax& syntax) {
    add_workload_argument(syntax, request).required();
    add_scenario_options(syntax, request);
    add_region_option(syntax, request);
    syntax.option("--top", "N", top, "How many links to list, or \"unlimited\" (default: 10)");
    add_json_flag(syntax, json);
  }

  ExitStatus run() const {
    const Scenario scenario = prepare(request);
    const LinkLoads loads = steady_link_loads(scenario, top);
    print_findings(json, {[&] { return link_loads_text(scenario, loads); },
                          [&] { return link_loads_json(scenario, loads); }});
    print_warnings(scenario.workload.warnings);
    return ExitStatus::done;
  }
};

}  // namespace

void add_links(Syntax& tryst) {
  tryst.command<Links>("links", "Show the bytes on each link, with all traffic flowing at once",
                       "tryst links halo -m dragonfly -n 4096 --set network.routing=adaptive");
}

}  // namespace tryst::cli
