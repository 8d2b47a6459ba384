#include "report/what_if/tune_sensitivity.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/trust/sensitivity_report.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

/// One case, and what came of varying the values in it.
struct VariedCase {
  const TuneCase& tuned;
  const ContestResult& result;
  const std::vector<coll::Variant>& field;

  bool has_gain() const { return &tuned.winner() != &tuned.standard; }
  const ContestResult::Speedups& speedups() const { return result.speedups[has_gain() ? 1 : 0]; }
  bool loses_gain() const { return has_gain() && speedups().least <= 1; }
  std::string name() const {
    return fmt::format("{} of {} on {}", name_of(tuned.kind), to_string(tuned.size),
                       counted(tuned.ranks, "rank"));
  }
  std::string rival() const {
    const std::size_t entrant = result.upset->entrant;
    return entrant == 0 ? "the default" : to_string(field[entrant]);
  }
};

VariedCase varied_case(const Tuning& tuning, const TuneTrust& trust, std::size_t index) {
  const std::size_t contest = trust.counterpart_of(index);
  return {tuning.cases[index], trust.sensitivity.contests[contest], trust.fields[contest]};
}

struct TuneVerdicts {
  std::int64_t cases = 0;
  std::int64_t gains = 0;
  /// A clause for each that does not survive.
  std::vector<std::string> lost_gains;
  std::vector<std::string> lost_winners;
};

TuneVerdicts verdicts_on(const Tuning& tuning, const TuneTrust& trust) {
  TuneVerdicts verdicts;
  for (std::size_t i = 0; i < tuning.cases.size(); ++i) {
    const VariedCase varied = varied_case(tuning, trust, i);
    if (!varied.result.was_varied()) continue;
    ++verdicts.cases;
    if (varied.has_gain()) ++verdicts.gains;
    if (varied.loses_gain()) {
      verdicts.lost_gains.push_back(fmt::format("{}: {:.2f}x with {}", varied.name(),
                                                varied.speedups().least,
                                                varied.speedups().least_with));
    }
    if (const auto& upset = varied.result.upset) {
      verdicts.lost_winners.push_back(fmt::format("{}: {} takes {} less with {}", varied.name(),
                                                  varied.rival(), percent(upset->gain),
                                                  upset->with));
    }
  }
  return verdicts;
}

void add_verdict(std::vector<TextRow>& rows, const std::string& label, std::int64_t cases,
                 const std::vector<std::string>& losses) {
  constexpr std::size_t most_shown = 5;
  if (cases == 0) return;
  rows.push_back(
      {label, fmt::format("survives in {} of {}{}", cases - std::ssize(losses),
                          counted(cases, "case"), losses.empty() ? "" : ", but not in")});
  for (std::size_t i = 0; i < std::min(losses.size(), most_shown); ++i)
    rows.push_back({label, "  " + losses[i]});
  if (losses.size() > most_shown)
    rows.push_back({label, fmt::format("  {} more, which --json has", losses.size() - most_shown)});
}

}  // namespace

std::string sensitivity_text(const Tuning& tuning, const TuneTrust& trust) {
  const TuneVerdicts verdicts = verdicts_on(tuning, trust);
  std::vector<TextRow> rows;
  add_verdict(rows, "Gain", verdicts.gains, verdicts.lost_gains);
  add_verdict(rows, "Winner", verdicts.cases, verdicts.lost_winners);
  return sensitivity_text(trust.sensitivity, rows, [&](const std::vector<std::size_t>& contests) {
    if (contests.size() == tuning.cases.size()) return std::string();
    return fmt::format(" in {} of {} cases", contests.size(), tuning.cases.size());
  });
}

Json sensitivity_json(const Tuning& tuning, const TuneTrust& trust) {
  const TuneVerdicts verdicts = verdicts_on(tuning, trust);
  return sensitivity_json(trust.sensitivity,
                          verdicts.gains > 0 ? Json(verdicts.lost_gains.empty()) : Json(),
                          verdicts.lost_winners.empty());
}

Json case_sensitivity_json(const Tuning& tuning, const TuneTrust& trust, std::size_t index) {
  const VariedCase varied = varied_case(tuning, trust, index);
  if (!varied.result.was_varied()) return {};
  const auto& upset = varied.result.upset;
  Json fields{{"gain_survives", varied.has_gain() ? Json(!varied.loses_gain()) : Json()},
              {"winner_survives", !upset},
              {"least_speedup", varied.speedups().least},
              {"least_with", varied.speedups().least_with},
              {"most_speedup", varied.speedups().most}};
  if (upset)
    fields["upset"] = {{"title", varied.rival()}, {"with", upset->with}, {"gain", upset->gain}};
  return fields;
}

}  // namespace tryst
