#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/formats/columns.hpp"
#include "report/trust/trust_report.hpp"
#include "report/what_if/tune_report.hpp"
#include "report/what_if/tune_sensitivity.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

std::string as_factor(double speedup) { return fmt::format("{:.2f}x", speedup); }

std::string trial_name(const Trial& trial) {
  if (!trial.variant.algorithm) return "the default";
  return to_string(trial.variant) + (trial.fell_back ? ", as " + trial.ran : "");
}

std::string libraries_with(const coll::Variant& variant) {
  if (!variant.algorithm) return "";
  const bool mpich = offers(coll::Library::mpich, variant);
  if (offers(coll::Library::openmpi, variant)) return mpich ? "both" : "Open MPI";
  return mpich ? "MPICH" : "neither";
}

std::string trials_text(const Tuning& tuning, CollectiveKind kind, bool all) {
  std::vector<TextRow> rows{{"Ranks", "Size", "Default", "Time", all ? "Tried" : "Fastest", "Time",
                             "Speed-up", "Library"}};
  for (const TuneCase& tuned : tuning.cases) {
    if (tuned.kind != kind) continue;
    TextRow row{with_commas(tuned.ranks), to_string(tuned.size), tuned.standard.ran,
                to_string(tuned.standard.time)};
    for (const Trial& trial : all ? tuned.trials : std::vector{tuned.winner()}) {
      if (trial.standing == Standing::untried) continue;
      row.insert(row.end(), {trial_name(trial), to_string(trial.time),
                             as_factor(speedup_of(trial, tuned)), libraries_with(trial.variant)});
      rows.push_back(std::exchange(row, TextRow(4)));
    }
    // The budget has left only the default.
    if (!row.front().empty()) rows.push_back(row);
  }
  return fmt::format("{} on {}, against the defaults of {}\n\n{}\n", name_of(kind), tuning.machine,
                     tuning.selection, in_columns(rows, "rrlrlrr"));
}

std::string dropped_text(const Tuning& tuning) {
  const std::int64_t dropped = tuning.count(Standing::dropped);
  if (dropped == 0) return "";
  return fmt::format("Dropped {} that could not win; --all times every one.\n",
                     counted(dropped, "run"));
}

/// Each algorithm once, since it may have many forms.
std::string untried_in(const TuneCase& tuned) {
  if (tuned.standard.standing == Standing::untried) return "everything";
  std::map<std::string_view, std::pair<int, int>> untried_and_all;
  for (const Trial& trial : tuned.trials) {
    auto& [untried, all] = untried_and_all[trial.variant.algorithm->name];
    if (trial.standing == Standing::untried) ++untried;
    ++all;
  }
  std::vector<std::string> names;
  for (const auto& [name, counts] : untried_and_all) {
    const auto [untried, all] = counts;
    if (untried == 0) continue;
    names.push_back(untried == all ? std::string(name)
                                   : fmt::format("{} ({} of {})", name, untried, all));
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

std::string budget_text(const Tuning& tuning, const TuneAdvice& advice) {
  if (is_complete(tuning, advice)) return "";
  std::vector<TextRow> rows;
  for (const auto* list : {&tuning.cases, &tuning.untried_cases}) {
    for (const TuneCase& tuned : *list) {
      const std::string names = untried_in(tuned);
      if (names.empty()) continue;
      rows.push_back({fmt::format("  {}", name_of(tuned.kind)), counted(tuned.ranks, "rank"),
                      to_string(tuned.size), names});
    }
  }
  std::string text;
  if (!rows.empty()) {
    text = fmt::format("The budget ended with {} untried:\n{}",
                       counted(tuning.count(Standing::untried), "run"), in_columns(rows, "lrrl"));
  }
  if (!advice.is_simulated) text += "The budget left no time to simulate the choices together.\n";
  if (!tuning.journal.empty())
    text += fmt::format("The same command goes on from {}.\n", tuning.journal);
  return text + '\n';
}

std::string gain_text(const TuneAdvice& advice, bool has_untried) {
  std::string text;
  for (const auto& [kind, variant] : advice.single_variants) {
    text +=
        fmt::format("The best single choice for {}: {}.\n", name_of(kind), trial_name({variant}));
  }
  if (advice.mean_speedup == 1 && text.empty())
    return fmt::format("Nothing {}beats the defaults.\n", has_untried ? "that was tried " : "");
  if (advice.mean_speedup == 1) return text;
  return text + fmt::format("Speed-up over the defaults: {} in the geometric mean, {} at worst.\n",
                            as_factor(advice.mean_speedup), as_factor(advice.least_speedup));
}

std::string withheld_text(const Tuning& tuning) {
  std::string text;
  for (const auto& [assumption, names] : tuning.withheld) {
    text +=
        fmt::format("Safe only with --assume {}, and so not tried: {}{}.\n", name_of(assumption),
                    assumption == coll::Assumption::same_datatypes ? "some forms of " : "",
                    fmt::join(names, ", "));
  }
  return text;
}

std::string library_usage_text(const Tuning& tuning, const TuneAdvice& advice, bool has_file) {
  if (!tuning.vendor.empty()) {
    return fmt::format("No lines for a job script: {}.\n",
                       no_variables_for(tuning.vendor, *advice.library));
  }
  std::string text;
  if (advice.library == coll::Library::openmpi && !has_file)
    text += "Add -o FILE for rules that choose by size and rank count.\n";
  if (!advice.variables.empty()) text += "\nFor the job script:\n" + export_lines(advice.variables);
  for (const std::string& risk : advice.risks) text += fmt::format("# {}\n", risk);
  return text;
}

std::string usage_text(const Tuning& tuning, const TuneAdvice& advice, const std::string& file) {
  std::string text = file.empty() ? "" : fmt::format("Wrote {}.\n", file);
  if (advice.library) return text + library_usage_text(tuning, advice, !file.empty());
  if (!file.empty())
    text +=
        fmt::format("To simulate with it: --set {}\n", shell_word("collectives.selection=" + file));
  if (!tuning.vendor.empty())
    return text + fmt::format("No variable is known that forces these in {}.\n", tuning.vendor);
  return text + "Add --mpi openmpi or --mpi mpich for lines to put in a job script.\n";
}

}  // namespace

std::string no_variables_for(const std::string& vendor, coll::Library library) {
  const bool is_mpich = library == coll::Library::mpich;
  return fmt::format(
      "this machine has {}, whose own collectives may run in place of a forced one. For plain {}, "
      "add --set mpi.library={}",
      vendor, is_mpich ? "MPICH" : "Open MPI", is_mpich ? "mpich_ofi" : "openmpi_ucx");
}

std::string tune_text(const Tuning& tuning, const TuneAdvice& advice, const TuneDetails& details) {
  std::set<CollectiveKind> kinds;
  std::string text;
  for (const TuneCase& tuned : tuning.cases) {
    if (kinds.insert(tuned.kind).second) text += trials_text(tuning, tuned.kind, details.all);
  }
  return text + budget_text(tuning, advice) + dropped_text(tuning) + withheld_text(tuning) +
         gain_text(advice, tuning.count(Standing::untried) > 0) +
         sensitivity_text(tuning, advice.trust) + "\n" + trust_line(advice.trust.trust) +
         usage_text(tuning, advice, details.file);
}

}  // namespace tryst
