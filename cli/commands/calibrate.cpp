#include "validate/calibration/calibrate.hpp"

#include "cli/commands/commands.hpp"
#include "cli/options/common_options.hpp"
#include "cli/options/launch_options.hpp"
#include "cli/terminal/output.hpp"
#include "report/html/study_pages.hpp"
#include "report/validation/calibration_report.hpp"
#include "sim/files/files.hpp"
#include "validate/fitting/calibrate_from.hpp"

namespace tryst::cli {
namespace {

struct Calibrate {
  std::string output;
  MachineRequest base;
  Launcher launcher;
  CalibrationOptions options;
  std::vector<std::string> files;
  bool shows_cases = false;
  std::string page;
  bool json = false;

  void declare(Syntax& syntax) {
    syntax.output("-o,--output", "FILE", output, "The machine file to write").required();
    add_machine_options(syntax, base);
    syntax.option("-n,--ranks", "RANKS", options.ranks,
                  "How many ranks to measure the variation of wake-up times on (default: 2); with "
                  "--from, how many ran a benchmark whose output does not say");
    syntax.option("--ppn", "N", options.ranks_per_node,
                  "1 measures only between nodes, and 2 only within one (default: both)");
    add_bind_option(syntax, base);
    syntax.many("--from", "FILE...", files,
                "Fit saved samples, a benchmark's output, a CSV table or a batch job's output");
    add_launch_options(syntax, launcher, options.sampling);
    syntax.flag("--cases", shows_cases, "Also show each case, and how well it was fitted");
    add_page_option(syntax, page, "Write a page of the cases and their fit");
    add_json_flag(syntax, json);
  }

  Calibration obtain() const {
    const Machine machine = load_machine(base);
    if (files.empty()) return calibrate_by_launching(launcher, machine, options, output);
    if (!launcher.command.empty()) throw InputError({"--launcher"}, "--from launches nothing");
    return calibrate_from_files(files, machine, options, output);
  }

  ExitStatus run() const {
    const Calibration calibration = obtain();
    if (!page.empty()) write_atomically(page, calibration_page(calibration, output));
    print_findings(json, {[&] { return calibration_text(calibration, output, shows_cases); },
                          [&] { return calibration_json(calibration, output); }});
    print_warnings(calibration.warnings);
    return ExitStatus::done;
  }
};

}  // namespace

void add_calibrate(Syntax& tryst) {
  tryst.command<Calibrate>("calibrate", "Measure real MPI, and write a machine file",
                           "tryst calibrate -o cluster.toml --launcher 'srun -N {nodes} -n {n} "
                           "--mincpus={ppn} -m plane={ppn}'");
}

}  // namespace tryst::cli
