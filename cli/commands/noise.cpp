#include "cli/commands/commands.hpp"
#include "cli/options/common_options.hpp"
#include "cli/options/launch_options.hpp"
#include "cli/terminal/output.hpp"
#include "report/validation/noise_report.hpp"
#include "validate/rigs/real_noise.hpp"

namespace tryst::cli {
namespace {

struct MeasureNoise {
  NoiseRequest request;
  bool json = false;

  void declare(Syntax& syntax) {
    syntax
        .output("-o,--output", "FILE", request.output,
                "The file to write, which lists the interruptions (detours)")
        .required();
    syntax.option("--span", "TIME", request.probe.span,
                  "How long each rank looks for interruptions (default: 10s)");
    syntax.option("--threshold", "TIME", request.probe.threshold,
                  "Record only interruptions longer than this (default: 1us)");
    syntax.option("-n,--ranks", "RANKS", request.ranks,
                  "How many cores to watch at once (default: 1)");
    syntax.option("--ppn", "N", request.ranks_per_node, "Ranks per node (default: the launcher's)");
    add_launcher_options(syntax, request.launcher);
    add_json_flag(syntax, json);
  }

  ExitStatus run() const {
    const auto [trace, warnings] = measure_noise(request);
    print_findings(json, {[&] { return noise_text(trace, request.output); },
                          [&] { return noise_json(trace, request.output); }});
    print_warnings(warnings);
    return ExitStatus::done;
  }
};

}  // namespace

void add_noise(Syntax& tryst) {
  tryst.command<MeasureNoise>(
      "noise", "Measure the operating system's noise, and write its trace",
      "tryst noise -o node.detours -n 128 --ppn 128 --launcher 'srun -N 1 -n {n}'");
}

}  // namespace tryst::cli
