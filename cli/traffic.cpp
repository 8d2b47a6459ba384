#include "cli/commands.hpp"
#include "cli/common_options.hpp"
#include "cli/output.hpp"
#include "mapping/traffic_file.hpp"
#include "sim/files.hpp"
#include "study/mapping/traffic_workload.hpp"
#include "study/output_path.hpp"

namespace tryst::cli {
namespace {

struct Traffic {
  ScenarioRequest request;
  std::optional<std::string> output;

  void declare(Syntax& syntax) {
    add_workload_argument(syntax, request).required();
    add_scenario_options(syntax, request);
    syntax.option("-o,--output", "FILE", output, "Write the matrix here instead of printing it");
  }

  ExitStatus run() const {
    if (output)
      check_output_path(*output, {request.workload, request.machine.name, request.mapping});
    const std::string text = format_traffic(traffic_of(prepare(request)));
    output ? write_atomically(*output, text) : print(text);
    return ExitStatus::done;
  }
};

}  // namespace

void add_traffic(Syntax& tryst) {
  tryst.command<Traffic>("traffic", "Print a workload's traffic matrix as CSV",
                         "tryst traffic halo -n 512 -o halo.csv");
}

}  // namespace tryst::cli
