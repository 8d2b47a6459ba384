#include "report/html/run_names.hpp"

#include <algorithm>
#include <utility>
#include <variant>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "machine/settings.hpp"
#include "sim/text.hpp"
#include "study/summary.hpp"

namespace tryst {
namespace {

/// A run's settings in words, each under a name that is the same in every run.
using Phrases = std::vector<std::pair<std::string, std::string>>;

Phrases phrases_of(const Scenario& scenario) {
  const ScenarioRequest& request = scenario.request;
  Phrases phrases{{"--n", counted(std::ssize(scenario.placement), "rank") + " on " +
                              counted(nodes_used(scenario.placement), "node")}};
  const auto add_all = [&](const auto& settings) {
    for (const auto& [name, value] : settings) {
      std::erase_if(phrases, [&](const auto& earlier) { return earlier.first == name; });
      phrases.emplace_back(name, fmt::format("{}={}", name, value));
    }
  };
  add_all(request.parameters);
  add_all(request.machine.settings);
  add_all(request.machine.environment);
  const auto add = [&](const std::string& name, const std::string& value) {
    if (!value.empty()) phrases.emplace_back("--" + name, name + " " + value);
  };
  add("mapping", request.mapping);
  add("allocation", request.allocation);
  add("region", request.region);
  add("seed", std::to_string(request.seed));
  return phrases;
}

/// What a run has in place of a setting that only the other run was given.
std::string phrase_of_default(const Machine& machine, const std::string& name) {
  if (name.starts_with("--")) return "no " + name;
  for (const Setting& setting : settings_of(machine)) {
    const bool is_single = setting.value.is_set() &&
                           !std::holds_alternative<SettingValue::List>(setting.value.content);
    if (is_single && setting.key() == name) return name + "=" + setting.value.text();
  }
  return "default " + name;
}

std::string in_a_line(const std::vector<std::string>& phrases) {
  return fmt::format("{}", fmt::join(phrases, " · "));
}

}  // namespace

RunNames name_runs(std::span<const RecordedRun> runs, const std::string& versus) {
  const Scenario& a = runs.front().scenario;
  const Scenario& b = runs.back().scenario;
  std::vector<std::string> common;
  std::vector<std::string> only_a;
  std::vector<std::string> only_b;
  const auto add_if_different = [&](const std::string& in_a, const std::string& in_b) {
    if (in_a == in_b) return;
    only_a.push_back(in_a);
    only_b.push_back(in_b);
  };
  add_if_different(a.request.workload, b.request.workload);
  add_if_different(a.machine.name, b.machine.name);

  // The second run has all the first's options, though it may give them other values.
  const Phrases of_a = phrases_of(a);
  for (const auto& [name, in_b] : phrases_of(b)) {
    const auto given = std::ranges::find(of_a, name, &Phrases::value_type::first);
    const std::string in_a =
        given == of_a.end() ? phrase_of_default(a.machine, name) : given->second;
    if (in_a == in_b) common.push_back(in_a);
    add_if_different(in_a, in_b);
  }
  if (runs.size() == 1) return {in_a_line(common), {}};
  if (only_a.empty()) return {in_a_line(common), {"without " + versus, "with " + versus}};
  return {in_a_line(common), {in_a_line(only_a), in_a_line(only_b)}};
}

}  // namespace tryst
