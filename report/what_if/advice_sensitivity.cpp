#include "report/what_if/advice_sensitivity.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/trust/sensitivity_report.hpp"

namespace tryst {
namespace {

const ContestResult& contest_in(const Advice& advice) {
  return advice.sensitivity.contests.front();
}

/// Of each suggestion, unless nothing was varied.
std::span<const ContestResult::Speedups> speedups_in(const Advice& advice) {
  if (!contest_in(advice).was_varied()) return {};
  return std::span(contest_in(advice).speedups).subspan(1, advice.suggestions.size());
}

double gain_at(double speedup) { return 1 - 1 / speedup; }

bool gain_survives(const Advice& advice, const ContestResult::Speedups& range) {
  return range.least > 0 && gain_at(range.least) >= advice.least_gain;
}

std::string title_of_entrant(const Advice& advice, std::size_t entrant) {
  return entrant == 0 ? "Change nothing" : advice.contenders()[entrant - 1]->remedy.title;
}

std::string gain_clause(const Advice& advice, const ContestResult::Speedups& range) {
  if (gain_survives(advice, range)) {
    return fmt::format("survives: {} to {} less time", percent(gain_at(range.least)),
                       percent(gain_at(range.most)));
  }
  if (range.least == 0) return "does not survive: it fails with " + range.least_with;
  const double gain = gain_at(range.least);
  return fmt::format("does not survive: {} {} time with {}", percent(std::abs(gain)),
                     gain < 0 ? "more" : "less", range.least_with);
}

std::string winner_clause(const Advice& advice) {
  const auto& upset = contest_in(advice).upset;
  if (!upset)
    return advice.suggestions.empty() ? "still nothing helps" : "suggestion 1 stays the best";
  return fmt::format("changes: with {}, \"{}\" takes {} less time{}", upset->with,
                     title_of_entrant(advice, upset->entrant), percent(upset->gain),
                     advice.suggestions.empty() ? "" : " than suggestion 1");
}

}  // namespace

std::string sensitivity_text(const Advice& advice) {
  std::vector<TextRow> verdicts;
  for (const ContestResult::Speedups& range : speedups_in(advice))
    verdicts.push_back(
        {"Gain", fmt::format("{} {}", verdicts.size() + 1, gain_clause(advice, range))});
  verdicts.push_back({"Winner", winner_clause(advice)});
  return sensitivity_text(advice.sensitivity, verdicts);
}

Json sensitivity_json(const Advice& advice) {
  Json gains = Json::array();
  for (const ContestResult::Speedups& range : speedups_in(advice)) {
    gains.push_back({{"survives", gain_survives(advice, range)},
                     {"least_gain", range.least > 0 ? Json(gain_at(range.least)) : Json()},
                     {"least_with", range.least_with},
                     {"most_gain", gain_at(range.most)}});
  }
  const auto& upset = contest_in(advice).upset;
  Json fields =
      sensitivity_json(advice.sensitivity, gains.empty() ? Json() : gains[0]["survives"], !upset);
  fields["suggestions"] = gains;
  if (upset) {
    fields["upset"] = {{"title", title_of_entrant(advice, upset->entrant)},
                       {"with", upset->with},
                       {"gain", upset->gain}};
  }
  return fields;
}

}  // namespace tryst
