#include "report/trust/sensitivity_report.hpp"

#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "sim/text.hpp"
#include "study/trust/listed.hpp"

namespace tryst {
namespace {

std::vector<std::string> keys_varied(const Sensitivity& sensitivity) {
  std::vector<std::string> keys;
  for (const ValueGroup& group : sensitivity.varied)
    keys.insert(keys.end(), group.keys.begin(), group.keys.end());
  return keys;
}

std::string sensitivity_heading(const Sensitivity& sensitivity) {
  if (sensitivity.varied.empty()) return "No assumed value was varied";
  const std::int64_t values = std::ssize(keys_varied(sensitivity));
  if (values == 1) return "With 1 assumed value halved and doubled";
  const ValueGroup& first = sensitivity.varied.front();
  return fmt::format("With {} halved and doubled, {}", counted(values, "assumed value"),
                     first.name == first.keys.front() ? "one at a time" : "a kind at a time");
}

/// Those that were left for one cause in the same contests share a line.
std::vector<std::string> omission_lines(const Sensitivity& sensitivity,
                                        const ContestNamer& name_contests) {
  std::vector<std::pair<std::string, std::vector<std::string>>> names_by_cause;
  for (const auto& [values, contests, is_for_budget] : sensitivity.omitted) {
    const std::string cause = (name_contests ? name_contests(contests) : "") +
                              (is_for_budget ? ": the budget ended" : ": too much to simulate");
    if (names_by_cause.empty() || names_by_cause.back().first != cause)
      names_by_cause.push_back({cause, {}});
    names_by_cause.back().second.push_back(values.name);
  }
  std::vector<std::string> lines;
  lines.reserve(names_by_cause.size() + 1);
  for (const auto& [cause, names] : names_by_cause) lines.push_back(listed(names, 4) + cause);
  if (!sensitivity.unvariable.empty())
    lines.push_back(listed(sensitivity.unvariable, 2) + ": not a time, a rate or a size limit");
  return lines;
}

}  // namespace

std::string sensitivity_text(const Sensitivity& sensitivity, const std::vector<TextRow>& verdicts,
                             const ContestNamer& name_contests) {
  if (sensitivity.varied.empty() && sensitivity.omitted.empty())
    return "\nThe machine has no assumed time, rate or limit to vary.\n";
  std::vector<TextRow> rows;
  if (!sensitivity.varied.empty()) {
    rows = verdicts;
    rows.push_back({"Influence", sensitivity.mattering.empty() ? "no value changes a time by 1%"
                                                               : listed(sensitivity.mattering, 4)});
  }
  for (const std::string& line : omission_lines(sensitivity, name_contests))
    rows.push_back({"Not varied", line});

  std::string last_label;
  for (TextRow& row : rows) {
    const bool is_repeated = std::exchange(last_label, row.front()) == row.front();
    row.front() = is_repeated ? "" : "  " + row.front();
  }
  return fmt::format("\n{}\n{}", sensitivity_heading(sensitivity), in_columns(rows));
}

Json sensitivity_json(const Sensitivity& sensitivity, const Json& gain_survives,
                      bool winner_survives) {
  Json varied = Json::array();
  for (const auto& [name, keys] : sensitivity.varied)
    varied.push_back({{"name", name}, {"keys", keys}});
  Json unvaried = Json::array();
  for (const auto& [values, contests, is_for_budget] : sensitivity.omitted) {
    unvaried.push_back({{"keys", values.keys},
                        {"cause", is_for_budget ? "budget" : "size"},
                        {"cases", contests.size()}});
  }
  if (!sensitivity.unvariable.empty()) {
    unvaried.push_back({{"keys", sensitivity.unvariable},
                        {"cause", "not_scalable"},
                        {"cases", sensitivity.contests.size()}});
  }
  return {{"gain_survives", varied.empty() ? Json() : gain_survives},
          {"winner_survives", varied.empty() ? Json() : Json(winner_survives)},
          {"varied", varied},
          {"matter", sensitivity.mattering},
          {"unvaried", unvaried}};
}

}  // namespace tryst
