#include "cli/commands/commands.hpp"
#include "cli/options/common_options.hpp"
#include "cli/terminal/output.hpp"
#include "mapping/traffic_files/traffic_file.hpp"
#include "sim/files/files.hpp"
#include "study/traffic_workload.hpp"

namespace tryst::cli {
namespace {

struct Traffic {
  ScenarioRequest request;
  std::string output;

  void declare(Syntax& syntax) {
    add_workload_argument(syntax, request).required();
    add_scenario_options(syntax, request);
    add_region_option(syntax, request);
    syntax.output("-o,--output", "FILE", output, "Write the matrix here instead of printing it");
  }

  ExitStatus run() const {
    const Scenario scenario = prepare(request);
    const std::string text = format_traffic(traffic_of(scenario));
    output.empty() ? print(text) : write_atomically(output, text);
    print_warnings(scenario.workload.warnings);
    return ExitStatus::done;
  }
};

}  // namespace

void add_traffic(Syntax& tryst) {
  tryst.command<Traffic>("traffic", "Print a workload's traffic matrix as CSV",
                         "tryst traffic halo -n 512 -o halo.csv");
}

}  // namespace tryst::cli
