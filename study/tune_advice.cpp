#include "study/tune_advice.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "sim/text.hpp"

namespace tryst {
namespace {

using TuneCases = std::vector<TuneCase>;

const Trial* trial_of(const coll::Variant& variant, const TuneCase& tuned) {
  if (!variant.algorithm) return &tuned.standard;
  const auto found = std::ranges::find(tuned.trials, variant, &Trial::variant);
  return found == tuned.trials.end() ? nullptr : &*found;
}

/// The geometric mean over the cases, with the trial that `choose` gives for each; zero if it has
/// none for one of them.
double mean_speedup_of(const TuneCases& cases, const auto& choose) {
  double logarithms = 0;
  for (const TuneCase& tuned : cases) {
    const Trial* trial = choose(tuned);
    if (!trial) return 0;
    logarithms += std::log(speedup_of(*trial, tuned));
  }
  return std::exp(logarithms / static_cast<double>(cases.size()));
}

coll::Variant best_single_variant(const TuneCases& cases) {
  coll::Variant best;
  double best_speedup = 1;
  for (const Trial& trial : cases.front().trials) {
    const double speedup = mean_speedup_of(
        cases, [&](const TuneCase& tuned) { return trial_of(trial.variant, tuned); });
    if (speedup > best_speedup) std::tie(best, best_speedup) = std::pair(trial.variant, speedup);
  }
  return best;
}

bool has_shared_radix(const Trial& trial) {
  return coll::has_one_radix_in_open_mpi(*trial.variant.algorithm);
}

/// Of the radices that Open MPI cannot vary between calls, keeps the one that gains most.
void keep_best_shared_radix(TuneCases& cases) {
  TuneCases best = cases;
  double best_speedup = 0;
  for (const Trial& candidate : cases.front().trials) {
    if (!has_shared_radix(candidate)) continue;
    TuneCases narrowed = cases;
    for (TuneCase& tuned : narrowed) {
      std::erase_if(tuned.trials, [&](const Trial& trial) {
        return has_shared_radix(trial) && trial.variant.radix != candidate.variant.radix;
      });
    }
    const double speedup =
        mean_speedup_of(narrowed, [](const TuneCase& tuned) { return &tuned.winner(); });
    if (speedup > best_speedup) std::tie(best, best_speedup) = std::pair(narrowed, speedup);
  }
  cases = best;
}

/// Adds the picks for the cases of one collective.
void pick_for(TuneCases cases, bool writes_rules, TuneAdvice& advice) {
  const CollectiveKind kind = cases.front().kind;
  std::optional<coll::Variant> single;
  if (writes_rules && coll::has_rules_by_size_in_open_mpi(kind)) {
    keep_best_shared_radix(cases);
  } else if (advice.library) {
    single = advice.single_variants[kind] = best_single_variant(cases);
  }
  for (const TuneCase& tuned : cases) {
    advice.picks.push_back(
        {kind, tuned.ranks, tuned.size, single.value_or(tuned.winner().variant)});
  }
}

std::vector<coll::Variable> forcing_variables(const TuneAdvice& advice) {
  std::vector<coll::Variable> variables;
  for (const auto& [kind, variant] : advice.single_variants) {
    for (const coll::Variable& variable : coll::variables_forcing(*advice.library, variant)) {
      if (std::ranges::count(variables, variable.name, &coll::Variable::name) == 0)
        variables.push_back(variable);
    }
  }
  return variables;
}

}  // namespace

double speedup_of(const Trial& trial, const TuneCase& tuned) {
  // A machine whose costs are all zero takes no time at all.
  return std::max(tuned.standard.time, 1_ps).seconds() / std::max(trial.time, 1_ps).seconds();
}

TuneAdvice advise_on(const Tuning& tuning, std::optional<coll::Library> library,
                     const std::filesystem::path& file) {
  const bool writes_rules = library == coll::Library::openmpi && !file.empty();
  TuneAdvice advice{.library = library};
  for (auto first = tuning.cases.begin(); first != tuning.cases.end();) {
    const auto end = std::ranges::upper_bound(tuning.cases, first->kind, {}, &TuneCase::kind);
    pick_for({std::exchange(first, end), end}, writes_rules, advice);
  }

  const auto advised = [&](const TuneCase& tuned) {
    return trial_of(advice.picks[&tuned - tuning.cases.data()].variant, tuned);
  };
  advice.mean_speedup = advice.least_speedup = mean_speedup_of(tuning.cases, advised);
  for (const TuneCase& tuned : tuning.cases) {
    advice.least_speedup = std::min(advice.least_speedup, speedup_of(*advised(tuned), tuned));
  }

  if (writes_rules) {
    advice.variables = coll::variables_for_rules(advice.picks, absolute(file));
    advice.file_text = coll::open_mpi_rules_text(advice.picks);
  } else if (library) {
    advice.variables = forcing_variables(advice);
    advice.file_text = export_lines(advice.variables);
  } else {
    advice.file_text = coll::selection_table_text(advice.picks, tuning.selection);
  }
  return advice;
}

std::string export_lines(const std::vector<coll::Variable>& variables) {
  std::string lines;
  for (const auto& [name, value] : variables)
    lines += fmt::format("export {}={}\n", name, shell_word(value));
  return lines;
}

}  // namespace tryst
