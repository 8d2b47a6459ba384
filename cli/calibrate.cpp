#include "validate/calibration/calibrate.hpp"

#include "cli/commands.hpp"
#include "cli/common_options.hpp"
#include "cli/launch_options.hpp"
#include "cli/output.hpp"
#include "report/calibration_report.hpp"
#include "validate/measurements/calibrate_from.hpp"
#include "validate/real_rig.hpp"

namespace tryst::cli {
namespace {

struct Calibrate {
  std::string output;
  MachineRequest base;
  Launcher launcher;
  CalibrationOptions options;
  std::vector<std::string> files;
  std::optional<std::int64_t> ranks;
  bool shows_cases = false;
  bool json = false;

  void declare(Syntax& syntax) {
    syntax.option("-o,--output", "FILE", output, "The machine file to write").required();
    add_machine_options(syntax, base);
    syntax.option("--ppn", "N", options.ranks_per_node,
                  "1 measures only between nodes, and 2 only within one (default: both)");
    syntax.many("--from", "FILE...", files,
                "Fit OSU or IMB output, a CSV table or a batch job's output");
    syntax.option("-n,--ranks", "RANKS", ranks, "With --from: the ranks of tables that do not say");
    add_launch_options(syntax, launcher, options.sampling);
    syntax.flag("--cases", shows_cases, "Also show each case, and how well it was fitted");
    add_json_flag(syntax, json);
  }

  Calibration measure() const {
    if (ranks) throw InputError({"-n"}, "it needs --from: a launch has two ranks");
    RealRig rig(launcher);
    return calibrate_to_file(rig, load_machine(base), options, output);
  }

  Calibration fit_files() const {
    if (!launcher.command.empty()) throw InputError({"--launcher"}, "--from launches nothing");
    Calibration calibration = calibrate_from(
        read_measurements(files, {ranks, options.ranks_per_node}), load_machine(base));
    write_machine(output, calibration.machine);
    return calibration;
  }

  ExitStatus run() const {
    const Calibration calibration = files.empty() ? measure() : fit_files();
    print(json ? calibration_json(calibration, output)
               : calibration_text(calibration, output, shows_cases));
    print_warnings(calibration.warnings);
    return ExitStatus::done;
  }
};

}  // namespace

void add_calibrate(Syntax& tryst) {
  tryst.command<Calibrate>("calibrate", "Measure real MPI, and write a machine file",
                           "tryst calibrate -o cluster.toml --launcher 'srun -N {nodes} -n {n}'");
}

}  // namespace tryst::cli
