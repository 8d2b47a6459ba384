#include "study/tune/tune_advice.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "collectives/selection/components.hpp"
#include "collectives/selection/export.hpp"
#include "collectives/selection/selection.hpp"
#include "collectives/selection/variables.hpp"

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

bool is_beyond_tuned(const TuneCase& tuned) {
  const std::string_view label = tuned.standard.ran;
  return coll::outranks_tuned(label.substr(0, label.find(' ')));
}

/// Rules take a collective from HAN or the switches at all sizes, so that is then no choice.
const Trial* best_in_rules(const TuneCase& tuned) {
  return is_beyond_tuned(tuned) && !tuned.trials.empty() ? &tuned.trials.front() : &tuned.winner();
}

/// Adds the picks for the cases of one collective.
void pick_for(TuneCases cases, bool writes_rules, TuneAdvice& advice) {
  const CollectiveKind kind = cases.front().kind;
  for (TuneCase& tuned : cases) {
    std::erase_if(tuned.trials, [](const Trial& t) { return t.standing == Standing::untried; });
  }
  std::optional<coll::Variant> single;
  if (writes_rules && coll::has_rules_by_size_in_open_mpi(kind)) {
    keep_best_shared_radix(cases);
    if (mean_speedup_of(cases, best_in_rules) <= 1) single.emplace();
  } else if (advice.library) {
    single = advice.single_variants[kind] = best_single_variant(cases);
  }
  for (const TuneCase& tuned : cases) {
    const Trial& best = writes_rules ? *best_in_rules(tuned) : tuned.winner();
    advice.picks.push_back({kind, tuned.ranks, tuned.size, single.value_or(best.variant)});
  }
}

/// A dropped trial counts with the least time that it could take. So picks that hold none are
/// those of a full search, and otherwise such a trial gets twice the time to finish in.
void pick_all(Tuning& tuning, TrialRunner& runner, bool writes_rules, TuneAdvice& advice) {
  for (;;) {
    advice.picks.clear();
    for (auto first = tuning.cases.begin(); first != tuning.cases.end();) {
      const auto end = std::ranges::upper_bound(tuning.cases, first->kind, {}, &TuneCase::kind);
      pick_for({std::exchange(first, end), end}, writes_rules, advice);
    }
    std::vector<Attempt> doubts;
    for (std::size_t i = 0; i < tuning.cases.size(); ++i) {
      for (Trial& trial : tuning.cases[i].trials) {
        if (trial.standing == Standing::dropped && trial.variant == advice.picks[i].variant)
          doubts.push_back({&tuning.cases[i], &trial, trial.time * 2});
      }
    }
    if (doubts.empty()) return;
    runner.run(std::move(doubts));
    for (TuneCase& tuned : tuning.cases) tuned.rank_trials();
  }
}

void force_single_variants(TuneAdvice& advice, coll::Han han) {
  std::string undone;
  for (const auto& [kind, variant] : advice.single_variants) {
    advice.variables.merge(coll::variables_forcing(*advice.library, variant, han));
    undone += fmt::format("unset {}\n", coll::algorithm_variable(*advice.library, kind));
  }
  advice.file_text = advice.variables.empty() ? undone : export_lines(advice.variables);
}

void name_risks(TuneAdvice& advice, bool has_switches) {
  if (has_switches && advice.variables.contains(coll::open_mpi_components))
    advice.risks.emplace("Without hcoll, the switches reduce for no collective.");
  for (const coll::Pick& pick : advice.picks) {
    if (const auto assumption = coll::assumption_of(*advice.library, pick.variant))
      advice.risks.emplace(risk_of(*assumption));
    const std::string_view version = coll::first_mpich_with(pick.variant);
    if (advice.library != coll::Library::mpich || version.empty()) continue;
    advice.risks.insert(fmt::format("An MPICH before {} lacks {}, and stops in MPI_Init.", version,
                                    pick.variant.algorithm->mpich));
  }
}

void name_calls_lost_to_tuned(const Tuning& tuning, TuneAdvice& advice) {
  for (std::size_t i = 0; i < tuning.cases.size(); ++i) {
    const TuneCase& tuned = tuning.cases[i];
    const bool is_best = is_beyond_tuned(tuned) && tuned.winner().variant.algorithm == nullptr;
    if (!is_best || !advice.picks[i].variant.algorithm) continue;
    advice.risks.insert(fmt::format("These lines take {} from {} also where that is faster.",
                                    name_of(tuned.kind), tuned.standard.ran));
  }
}

void simulate_as_advised(const Tuning& tuning, TrialRunner& runner, bool selects_by_file,
                         TuneAdvice& advice) {
  CollectiveConfig collectives = tuning.scenarios.front().machine.collectives;
  if (selects_by_file) {
    collectives.selection = "the tuned rules";
    collectives.selection_text = advice.file_text;
  }
  for (const auto& [name, value] : advice.variables) {
    if (name != coll::open_mpi_rules_file)
      collectives.variables.push_back(fmt::format("{}={}", name, value));
  }
  std::vector<Trial> advised(tuning.cases.size());
  const std::vector<Time> times = runner.times_under(collectives);
  advice.is_simulated = !times.empty();
  for (std::size_t i = 0; i < advised.size(); ++i) {
    advised[i].time =
        advice.is_simulated ? times[i] : trial_of(advice.picks[i].variant, tuning.cases[i])->time;
  }
  const auto trial_in = [&](const TuneCase& tuned) {
    return &advised[&tuned - tuning.cases.data()];
  };
  advice.mean_speedup = advice.least_speedup = mean_speedup_of(tuning.cases, trial_in);
  for (const TuneCase& tuned : tuning.cases) {
    advice.least_speedup = std::min(advice.least_speedup, speedup_of(*trial_in(tuned), tuned));
  }
}

}  // namespace

double speedup_of(const Trial& trial, const TuneCase& tuned) {
  // A machine whose costs are all zero takes no time at all.
  return std::max(tuned.standard.time, 1_ps).seconds() / std::max(trial.time, 1_ps).seconds();
}

TuneAdvice advise_on(Tuning& tuning, TrialRunner& runner, std::optional<coll::Library> library,
                     const std::filesystem::path& file) {
  const bool writes_rules = library == coll::Library::openmpi && !file.empty();
  TuneAdvice advice{.library = library};
  pick_all(tuning, runner, writes_rules, advice);

  const CollectiveConfig& in_use = tuning.scenarios.front().machine.collectives;
  const coll::Han han = coll::uses_han(in_use) ? coll::Han::kept : coll::Han::off;
  if (writes_rules) {
    advice.variables = coll::variables_for_rules(advice.picks, absolute(file), han);
    advice.file_text = coll::open_mpi_rules_text(advice.picks, han);
    const auto is_default = [](const coll::Pick& pick) { return !pick.variant.algorithm; };
    if (in_use.switches.is_on() && std::ranges::all_of(advice.picks, is_default))
      advice.variables.erase(std::string(coll::open_mpi_components));
  } else if (library) {
    force_single_variants(advice, han);
  } else {
    advice.file_text = coll::selection_table_text(advice.picks, coll::load_selection(in_use).table);
  }
  simulate_as_advised(tuning, runner, writes_rules || !library, advice);
  if (!tuning.vendor.empty()) advice.variables.clear();
  if (!advice.variables.empty()) {
    name_risks(advice, in_use.switches.is_on());
    name_calls_lost_to_tuned(tuning, advice);
  }
  advice.trust = trust_in(tuning, runner);
  return advice;
}

}  // namespace tryst
