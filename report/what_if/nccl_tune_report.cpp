#include "report/what_if/nccl_tune_report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/formats/columns.hpp"
#include "report/trust/trust_report.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

std::string method_label(const NcclTrial& trial) {
  return algorithm_label(trial.method, trial.channels, {});
}

Json nccl_trial_json(const NcclTrial& trial, const NcclCase& tuned) {
  return {{"algorithm", trial.method},
          {"k", trial.channels},
          {"environment", trial.setting.variables()},
          {"time_s", trial.time.seconds()},
          {"speedup", tuned.speedup_of(trial)}};
}

std::string nccl_advice_text(const NcclTuning& tuning, const TuneDetails& details) {
  if (tuning.variables.empty()) return "No one setting beats NCCL's own choices in these cases.\n";
  return fmt::format(
      "One setting for all cases is {:.2f} times as fast in the mean, and {:.2f} at worst:\n\n{}\n"
      "{}\n{}",
      tuning.mean_speedup, tuning.least_speedup, export_lines(tuning.variables), tuning.best.risk(),
      details.file.empty() ? "" : fmt::format("Wrote {}.\n", details.file));
}

}  // namespace

std::string nccl_tune_text(const NcclTuning& tuning, const TuneDetails& details) {
  std::vector<TextRow> rows{
      {"Collective", "Ranks", "Size", "NCCL's choice", "Time", "Fastest", "Time", "Speed-up"}};
  for (const NcclCase& tuned : tuning.cases) {
    TextRow start{std::string(name_of(tuned.kind)), with_commas(tuned.ranks), to_string(tuned.size),
                  method_label(tuned.standard), to_string(tuned.standard.time)};
    for (const NcclTrial& trial :
         std::span(tuned.trials).first(details.all ? tuned.trials.size() : 1)) {
      TextRow& row = rows.emplace_back(std::exchange(start, TextRow(start.size())));
      row.insert(row.end(), {method_label(trial), to_string(trial.time),
                             fmt::format("{:.2f}", tuned.speedup_of(trial))});
    }
  }
  const std::string untried =
      tuning.untried == 0 ? ""
                          : fmt::format("The budget left {}.\n", counted(tuning.untried, "case"));
  return fmt::format("NCCL on {}; k is the number of channels\n\n{}\n{}{}{}", tuning.machine,
                     in_columns(rows, "lrrlrlrr"), untried, nccl_advice_text(tuning, details),
                     trust_line(tuning.trust));
}

std::string nccl_tune_json(const NcclTuning& tuning, const TuneDetails& details) {
  Json cases = Json::array();
  for (const NcclCase& tuned : tuning.cases) {
    Json trials = Json::array();
    for (const NcclTrial& trial : tuned.trials) trials.push_back(nccl_trial_json(trial, tuned));
    cases.push_back({{"collective", name_of(tuned.kind)},
                     {"ranks", tuned.ranks},
                     {"size", tuned.size.count()},
                     {"default", nccl_trial_json(tuned.standard, tuned)},
                     {"winner", trials.front()},
                     {"trials", trials}});
  }
  Json risks = Json::array();
  if (!tuning.variables.empty()) risks.push_back(tuning.best.risk());
  return json_document({{"machine", tuning.machine},
                        {"cases", cases},
                        {"complete", tuning.untried == 0},
                        {"mean_speedup", tuning.mean_speedup},
                        {"least_speedup", tuning.least_speedup},
                        {"environment", tuning.variables},
                        {"risks", risks},
                        {"file", details.file.empty() ? Json() : Json(details.file)},
                        {"trust", trust_json(tuning.trust)},
                        {"warnings", tuning.warnings}});
}

}  // namespace tryst
