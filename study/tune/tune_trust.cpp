#include "study/tune/tune_trust.hpp"

#include <algorithm>

#include "workload/path_parameters.hpp"

namespace tryst {
namespace {

/// Some 20 s of one core.
constexpr std::int64_t most_messages_for_tuning = 10'000'000;

/// The default, the winner, and the fastest of the rest that are not far dearer to simulate.
std::vector<Trial> field_of(const TuneCase& tuned, TrialRunner& runner) {
  constexpr std::size_t most = 5;
  constexpr std::int64_t cheap_messages = 20'000;
  Trial forecast;
  runner.forecast(tuned, forecast);
  std::vector<Trial> field{tuned.standard};
  field.front().messages = forecast.messages;
  if (&tuned.winner() != &tuned.standard) field.push_back(tuned.winner());

  const std::int64_t dearest =
      std::max({cheap_messages, 2 * field.front().messages, 2 * field.back().messages});
  for (const Trial& trial : tuned.trials) {
    if (field.size() == most || trial.standing == Standing::untried) break;
    // One that ties to the picosecond is another name for the same messages.
    const bool is_twin = trial.standing == Standing::timed &&
                         std::ranges::count(field, trial.time, &Trial::time) > 0;
    if (!is_twin && !trial.fell_back && trial.messages <= dearest) field.push_back(trial);
  }
  return field;
}

Contest contest_of(const TuneCase& tuned, const std::vector<Trial>& field, TrialRunner& runner) {
  Contest contest{.has_first_won = &tuned.winner() == &tuned.standard};
  contest.needed = contest.winner() + 2;
  for (const Trial& trial : field) {
    contest.entrants.push_back(
        {trial.standing == Standing::timed ? std::optional(trial.time) : std::nullopt,
         trial.messages, [&runner, &tuned, variant = trial.variant](const SettingTexts& settings) {
           return runner.time_with(tuned, variant, settings);
         }});
  }
  return contest;
}

}  // namespace

TuneTrust trust_in(const Tuning& tuning, TrialRunner& runner) {
  std::vector<Trust> parts;
  MessageWays all_ways;
  for (const TuneCase& tuned : tuning.cases) {
    const Scenario& scenario = tuning.scenario_with(tuned.ranks);
    const MessageWays ways = ways_open_to(scenario.placement);
    const DataPath path = path_options_in(scenario.request.parameters).applied_to(DataPath::host);
    parts.push_back(trust_in_collective(scenario, tuned.kind, path));
    all_ways.on_gpus |= path != DataPath::host;
    all_ways.within_nodes |= ways.within_nodes;
    all_ways.between_nodes |= ways.between_nodes;
  }
  TuneTrust result{least_trust(parts, "case")};

  // The large cases go first, since the rates, which are varied last, matter to them alone.
  std::vector<Contest> contests;
  for (std::size_t i = tuning.cases.size(); i-- > 0;) {
    const std::vector<Trial> field = field_of(tuning.cases[i], runner);
    contests.push_back(contest_of(tuning.cases[i], field, runner));
    std::ranges::transform(field, std::back_inserter(result.fields.emplace_back()),
                           &Trial::variant);
  }
  result.sensitivity = vary_assumptions(tuning.scenarios.front().machine, all_ways, contests,
                                        most_messages_for_tuning);
  return result;
}

}  // namespace tryst
