#include <optional>

#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/options/common_options.hpp"
#include "cli/terminal/output.hpp"
#include "report/what_if/nccl_tune_report.hpp"
#include "report/what_if/tune_report.hpp"
#include "sim/files/files.hpp"
#include "sim/text.hpp"
#include "study/tune/race.hpp"

namespace tryst::cli {
namespace {

template <class Value>
void add_list_option(Syntax& syntax, std::string names, std::vector<Value>& field,
                     std::string help) {
  syntax.each(std::move(names), "A,B,...", std::move(help), [&field](const std::string& text) {
    field.clear();
    for (const std::string_view item : split_words(text, ",")) {
      field.push_back(Codec<Value>::read({std::string(trim(item))}));
      if (field.back() < Value()) throw InputError(fmt::format("{} is negative", item));
    }
    if (field.empty()) throw InputError("the list is empty");
  });
}

coll::Library library_named(std::string_view name) {
  if (equal_ignoring_case(name, "openmpi") || equal_ignoring_case(name, "openmpi5"))
    return coll::Library::openmpi;
  if (equal_ignoring_case(name, "mpich")) return coll::Library::mpich;
  throw InputError(fmt::format("\"{}\" is not openmpi, openmpi5 or mpich", name));
}

struct Tune {
  TuneRequest request;
  TuneDetails details;
  bool json = false;

  void declare(Syntax& syntax) {
    syntax.many("COLLECTIVE", "", request.collectives, "One or more collectives, such as allreduce")
        .required();
    add_machine_options(syntax, request.scenario.machine);
    add_list_option(syntax, "-n,--ranks", request.rank_counts,
                    "The rank counts (default: 16 nodes' worth)");
    add_launch_options(syntax, request.scenario);
    add_list_option(syntax, "--sizes", request.sizes,
                    "The sizes (default: 8B to 2MiB, by factors of 8)");
    add_list_option(syntax, "--radices", request.radices,
                    "The radices (k), or NCCL's numbers of channels, to try (default: 2,3,4,8,16)");
    add_list_option(syntax, "--segments", request.segments,
                    "The segment sizes to try (default: 16KiB,128KiB)");
    syntax.each(
        "--mpi", "openmpi|openmpi5|mpich", "Tune this library, and print lines for a job script",
        [this](const std::string& name) {
          request.library = library_named(name);
          if (equal_ignoring_case(name, "openmpi5"))
            request.scenario.machine.settings.emplace_back("collectives.selection", "openmpi5");
        });
    syntax.output("-o,--output", "FILE", details.file,
                  "Write Open MPI's rules, MPICH's variables, or without --mpi a selection table");
    add_assume_option(syntax, request.assumed);
    syntax.flag("--all", details.all, "Time every algorithm to its end, and show them all");
    add_budget_option(syntax, request.budget);
    syntax.output("--journal", "FOLDER", request.journal,
                  "Keep finished runs in this folder, and reuse those already there",
                  OutputKind::folder);
    add_json_flag(syntax, json);
  }

  ExitStatus run_for_nccl() const {
    const NcclTuning tuning = tune_nccl(request);
    if (!details.file.empty()) write_atomically(details.file, export_lines(tuning.variables));
    print_findings(json, {[&] { return nccl_tune_text(tuning, details); },
                          [&] { return nccl_tune_json(tuning, details); }});
    print_warnings(std::vector(tuning.warnings.begin(), tuning.warnings.end()));
    return ExitStatus::done;
  }

  ExitStatus run() const {
    if (path_to_tune(request) == DataPath::nccl) return run_for_nccl();
    if (request.library && !details.file.empty() && !vendor_library(request).empty()) {
      throw InputError({"--mpi"}, no_variables_for(vendor_library(request), *request.library));
    }
    Tuning tuning = plan_tuning(request);
    std::optional<ProgressLine> line(std::in_place);
    TrialRunner runner(request, tuning, [&line](std::size_t done, std::size_t runs) {
      line->update([&] { return fmt::format("{} of {} runs", done, runs); });
    });
    race(tuning, runner, details.all);
    const TuneAdvice advice = advise_on(tuning, runner, request.library, details.file);
    line.reset();

    if (!details.file.empty()) write_atomically(details.file, advice.file_text);
    print_findings(json, {[&] { return tune_text(tuning, advice, details); },
                          [&] { return tune_json(tuning, advice, details); }});
    if (is_complete(tuning, advice)) runner.discard_journal();
    if (runner.resumed() > 0) {
      print_note(fmt::format("{} came from {}.\n",
                             counted(static_cast<std::int64_t>(runner.resumed()), "run"),
                             tuning.journal));
    }
    print_warnings(std::vector(tuning.warnings.begin(), tuning.warnings.end()));
    return ExitStatus::done;
  }
};

}  // namespace

void add_tune(Syntax& tryst) {
  tryst.command<Tune>(
      "tune", "Find the fastest algorithm and radix of a collective",
      "tryst tune allreduce -m dragonfly -n 16,64 --mpi openmpi -o allreduce.rules");
}

}  // namespace tryst::cli
