#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/options/common_options.hpp"
#include "cli/options/launch_options.hpp"
#include "cli/terminal/output.hpp"
#include "report/formats/columns.hpp"
#include "report/html/study_pages.hpp"
#include "report/validation/validation_report.hpp"
#include "sim/files/files.hpp"
#include "sim/text.hpp"
#include "validate/fitting/compare.hpp"
#include "validate/held_out.hpp"
#include "validate/simgrid/simgrid_rig.hpp"

namespace tryst::cli {
namespace {

/// A bare 10 could mean 10% or ten times, so only a fraction below 1 may go without the sign.
double parse_error_bound(std::string_view text) {
  text = trim(text);
  const bool is_percent = text.ends_with('%');
  const auto number = to_real(trim(text.substr(0, text.size() - (is_percent ? 1 : 0))));
  if (!number || *number < 0 || (!is_percent && *number >= 1)) {
    throw InputError(fmt::format("\"{}\" is no error bound: write it as in 10% or 0.1", text));
  }
  return is_percent ? *number / 100 : *number;
}

struct Validate {
  ValidationRequest request;
  std::vector<std::string> files;
  bool is_on_simgrid = false;
  SimGridSettings simgrid;
  std::optional<double> max_error;
  std::string output;
  std::string page;
  bool json = false;

  void declare(Syntax& syntax) {
    syntax.option("WORKLOAD", "", request.workload,
                  "A built-in pattern, a .lua file or a trace (default: the standard suite)");
    add_machine_options(syntax, request.machine);
    syntax.option("-n,--ranks", "RANKS", request.ranks, "The number of ranks (default: 2)");
    syntax.option("--ppn", "N", request.ranks_per_node, "Ranks per node (default: the launcher's)");
    syntax.option("--map", "NAME|FILE", request.mapping,
                  "Where ranks must run (default: anywhere)");
    add_bind_option(syntax, request.machine);
    add_parameter_option(syntax, request.parameters);
    syntax.pairs("--vary", "NAME=A,B,...",
                 "Run a case for each of these values of a pattern's parameter",
                 [this](const std::string& name, const std::string& values) {
                   std::vector<std::string>& list = request.variations[name];
                   for (const auto value : split_words(values, ",")) list.emplace_back(trim(value));
                 });
    add_seed_option(syntax, request.seed);
    syntax.many("--from", "FILE...", files,
                "Compare with OSU or IMB output, a CSV table or a batch job's output");
    syntax.each("--on", "simgrid", "Run under SimGrid's SMPI instead of real MPI",
                [this](const std::string& text) {
                  if (!equal_ignoring_case(text, "simgrid"))
                    throw InputError("the only choice is simgrid");
                  is_on_simgrid = true;
                });
    syntax.pairs("--simgrid", "KEY=VALUE", "A setting of SimGrid's, as in network/model=CM02",
                 [this](const auto& key, const auto& text) { simgrid[key] = text; });
    add_launch_options(syntax, request.launcher, request.sampling);
    syntax.flag(
        "--library-collectives", request.library_collectives,
        "Measure the library's own collectives instead of Tryst's versions of their algorithms");
    syntax.flag("--inject-noise", request.injects_noise,
                "Interrupt the real ranks as the machine's [noise] section describes");
    syntax.each("--max-error", "PERCENT",
                "Exit with 1 if any case has a larger error than this, as in 10%",
                [this](const std::string& text) {
                  max_error = request.tolerated_error = parse_error_bound(text);
                });
    syntax.output("-o,--output", "FILE", output,
                  "Write a copy of the machine file that records these errors, for the Trust line");
    add_page_option(syntax, page, "Write a page of measured against predicted");
    add_json_flag(syntax, json);
  }

  Validation compare() const {
    if (request.injects_noise && (is_on_simgrid || !files.empty()))
      throw InputError({"--inject-noise"}, "it goes with neither --from nor --on");
    if (!is_on_simgrid) {
      if (!simgrid.empty()) throw InputError({"--simgrid"}, "it needs --on simgrid");
      return files.empty() ? validate(request) : validate_from(files, request);
    }
    if (!files.empty() || !request.launcher.command.empty())
      throw InputError({"--on"}, "it goes with neither --from nor --launcher");
    if (!output.empty()) throw InputError({"--on"}, "-o records only errors against real MPI");
    SimGridRig rig(load_machine(request.machine), simgrid,
                   request.launcher.timeout.value_or(default_launch_timeout));
    ValidationRequest on_simgrid = request;
    on_simgrid.rig = &rig;
    return validate(on_simgrid);
  }

  ExitStatus run() const {
    Validation validation = compare();
    const bool is_too_far = max_error && validation.max_error > *max_error;
    if (is_too_far) {
      validation.warnings.push_back(fmt::format("The worst error, {}, is above --max-error {}.",
                                                percent(validation.max_error),
                                                percent(*max_error)));
    }
    if (!page.empty()) write_atomically(page, validation_page(validation));
    print_findings(json, {[&] { return validation_text(validation); },
                          [&] { return validation_json(validation); }});
    print_warnings(validation.warnings);
    if (!output.empty()) {
      write_checked_machine(output, load_machine(request.machine), validation);
      if (!json) print(fmt::format("Wrote {}, with these errors under [trust].\n", output));
    }
    return is_too_far ? ExitStatus::above_max_error : ExitStatus::done;
  }
};

}  // namespace

void add_validate(Syntax& tryst) {
  tryst.command<Validate>("validate", "Run on real MPI, and show measured beside predicted",
                          "tryst validate halo -m cluster.toml -n 8 --launcher 'srun -N {nodes} -n "
                          "{n} --mincpus={ppn} -m plane={ppn}'");
}

}  // namespace tryst::cli
