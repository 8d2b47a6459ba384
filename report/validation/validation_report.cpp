#include "report/validation/validation_report.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/formats/columns.hpp"
#include "report/formats/json.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

std::string spread_text(const Timing& timing) {
  const auto relative = [&](Time time) {
    return 100 * (time - timing.median).seconds() / std::max(timing.median, 1_ns).seconds();
  };
  return fmt::format("-{:.0f}% +{:.0f}%", std::abs(relative(timing.low)), relative(timing.high));
}

std::string comparisons_text(const std::vector<Comparison>& cases) {
  const bool has_seeds = std::ranges::any_of(
      cases, [](const Comparison& item) { return item.over_seeds.has_value(); });
  std::vector<TextRow> rows{{"Case", "Measured", "Spread", "Predicted"}};
  if (has_seeds) rows.back().emplace_back("Over seeds");
  rows.back().emplace_back("Error");
  for (const Comparison& item : cases) {
    TextRow& row = rows.emplace_back(
        TextRow{item.name + (item.is_fitted ? " (fitted)" : ""), to_string(item.measured.median),
                is_noise_known(item.measured) ? spread_text(item.measured) : "unknown",
                to_string(item.predicted)});
    if (has_seeds) row.push_back(item.over_seeds ? spread_text(*item.over_seeds) : "");
    row.push_back(signed_percent(item.error()));
  }
  return in_columns(rows, "lrrrrr");
}

std::string noise_sentences(const Validation& validation) {
  const std::optional<double> noise = validation.median_noise();
  if (!noise) return "The measurements' own noise is not known: each case has only one time.";
  return fmt::format(
      "The measurements' own noise is {}.\nA spread is from the 10th to the 90th percentile.",
      percent(*noise));
}

std::string ranking_text(const Ranking& ranking) {
  const std::int64_t decided = ranking.right + std::ssize(ranking.wrong);
  if (decided + ranking.too_close == 0) return "";
  std::string text =
      fmt::format("Pairs of alternatives: {} ranked right, {} wrong, {} too close to call.\n",
                  ranking.right, ranking.wrong.size(), ranking.too_close);
  for (const auto& [faster, slower] : ranking.wrong) {
    text += fmt::format("  Measured, {} is faster than {}.\n", faster, slower);
  }
  return text;
}

std::string parting_text(const Comparison& item) {
  if (!item.parting) return "";
  const Parting& at = *item.parting;
  return fmt::format(
      "\n{0} first differs from the prediction at {3}:{4}, in operation {1} of rank {2}:\n  {5}\n",
      item.name, with_commas(at.operation), at.rank, at.file, at.line,
      at.took_other_course
          ? "the script made another call at that point in the simulation."
          : fmt::format("it returned at {} in the real run, and at {} in the simulation.",
                        to_string(at.measured), to_string(at.predicted)));
}

Json parting_json(const Parting& at) {
  return {{"rank", at.rank},
          {"operation", at.operation},
          {"file", at.file},
          {"line", at.line},
          {"measured_s", at.measured.seconds()},
          {"predicted_s", at.predicted.seconds()},
          {"other_course", at.took_other_course}};
}

Json comparison_json(const Comparison& item) {
  const Timing predicted =
      item.over_seeds.value_or(Timing{item.predicted, item.predicted, item.predicted, 1});
  return {{"name", item.name},
          {"measured_s", item.measured.median.seconds()},
          {"measured_p10_s", item.measured.low.seconds()},
          {"measured_p90_s", item.measured.high.seconds()},
          {"samples", item.measured.samples},
          {"noise", is_noise_known(item.measured) ? Json(item.measured.noise()) : Json()},
          {"predicted_s", item.predicted.seconds()},
          {"predicted_p10_s", predicted.low.seconds()},
          {"predicted_p90_s", predicted.high.seconds()},
          {"seeds", predicted.samples},
          {"error", item.error()},
          {"fitted", item.is_fitted},
          {"parting", item.parting ? parting_json(*item.parting) : Json()}};
}

Json ranking_json(const Ranking& ranking) {
  Json wrong = Json::array();
  for (const auto& [faster, slower] : ranking.wrong)
    wrong.push_back({{"faster", faster}, {"slower", slower}});
  return {{"right", ranking.right}, {"too_close", ranking.too_close}, {"wrong", wrong}};
}

}  // namespace

std::string signed_percent(double fraction) { return fmt::format("{:+.1f}%", 100 * fraction); }

std::string validation_text(const Validation& validation) {
  std::string text = fmt::format(
      "{}, {} on {}, against {}\n\n{}\n"
      "Median error {}, worst {}. {}\n",
      validation.library, counted(std::ssize(validation.placement), "rank"),
      counted(std::ssize(nodes_of(validation.placement)), "node"), validation.machine,
      comparisons_text(validation.cases), percent(validation.median_error),
      percent(validation.max_error), noise_sentences(validation));
  if (std::ranges::any_of(validation.cases, &Comparison::is_fitted)) {
    text +=
        "The machine was calibrated on the cases marked as fitted, so they are not predictions.\n";
  }
  text += ranking_text(validation.ranking);
  for (const Comparison& item : validation.cases) text += parting_text(item);
  return text;
}

std::string validation_json(const Validation& validation) {
  Json cases = Json::array();
  for (const Comparison& item : validation.cases) cases.push_back(comparison_json(item));
  const std::optional<double> noise = validation.median_noise();
  return json_document({{"machine", validation.machine},
                        {"library", validation.library},
                        {"ranks", validation.placement.size()},
                        {"nodes", nodes_of(validation.placement).size()},
                        {"hosts", validation.hosts},
                        {"cases", cases},
                        {"median_error", validation.median_error},
                        {"max_error", validation.max_error},
                        {"median_noise", noise ? Json(*noise) : Json()},
                        {"ranking", ranking_json(validation.ranking)},
                        {"warnings", validation.warnings}});
}

}  // namespace tryst
