#include "cli/commands/commands.hpp"
#include "cli/options/common_options.hpp"
#include "cli/terminal/output.hpp"
#include "mapping/mapping_file.hpp"
#include "report/mapping/diagnosis_report.hpp"
#include "sim/files/files.hpp"

namespace tryst::cli {
namespace {

Diagnosis diagnose_with_progress(const DiagnosisRequest& request) {
  ProgressLine line;
  return diagnose(request, [&line](const std::string& text) { line.update([&] { return text; }); });
}

struct Diagnose {
  DiagnosisRequest request;
  std::string mapping_file;
  std::string csv_file;
  bool json = false;

  void declare(Syntax& syntax) {
    add_workload_argument(syntax, request.scenario).required();
    add_scenario_options(syntax, request.scenario);
    add_region_option(syntax, request.scenario);
    syntax.option("--samples", "N", request.samples,
                  "How many mappings to simulate (default: 200)");
    syntax.many("--rank", "MAP...", request.candidates,
                "Order these mappings by their predicted time");
    syntax.option("--unseen", "N", request.unseen,
                  "Also make N new mappings, and predict their times");
    syntax.output("-o,--output", "FILE", mapping_file, "Write the mapping that is ranked first");
    syntax.output("--csv", "FILE", csv_file, "Write the features and time of each sample");
    add_json_flag(syntax, json);
  }

  ExitStatus run() const {
    const bool wants_mapping = !mapping_file.empty();
    if (wants_mapping && request.candidates.empty() && request.unseen == 0) {
      throw InputError({"-o"}, "it needs mappings to rank, from --rank or --unseen");
    }
    const Diagnosis diagnosis = diagnose_with_progress(request);
    if (!csv_file.empty()) write_atomically(csv_file, diagnosis_csv(diagnosis));
    if (wants_mapping && !diagnosis.best.empty()) {
      write_atomically(mapping_file, format_mapping(diagnosis.best, *diagnosis.scenario.topology,
                                                    cores_to_launch_on(diagnosis.scenario)));
    }
    print_findings(json, {[&] { return diagnosis_text(diagnosis); },
                          [&] { return diagnosis_json(diagnosis); }});
    print_warnings(diagnosis.warnings);
    if (wants_mapping && diagnosis.best.empty()) {
      throw InputError({mapping_file}, "no mapping was ranked");
    }
    return ExitStatus::done;
  }
};

}  // namespace

void add_diagnose(Syntax& tryst) {
  tryst.command<Diagnose>(
      "diagnose", "Find out why one placement of the ranks is faster than another",
      "tryst diagnose halo -m torus -n 64 --allocation 4x4x4 -p size=256KiB --rank block random");
}

}  // namespace tryst::cli
