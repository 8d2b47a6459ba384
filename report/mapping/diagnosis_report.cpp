#include "report/mapping/diagnosis_report.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/formats/csv.hpp"
#include "report/formats/json.hpp"
#include "sim/text.hpp"
#include "study/summary.hpp"

namespace tryst {
namespace {

std::string correlation_text(std::optional<double> correlation) {
  return correlation ? fmt::format("{:.3f}", *correlation) : "none";
}

std::string findings_text(const Learning& learning) {
  const auto share = [](std::optional<double> part) {
    return part ? percent(std::max(*part, 0.0)) : "";
  };
  std::vector<TextRow> rows{{"Feature", "Rank correlation", "Explains alone", "With those above"}};
  for (const auto& [feature, correlation, alone, so_far] : learning.findings) {
    rows.push_back({std::string(network_features[feature].name),
                    correlation ? correlation_text(correlation) : "constant", share(alone),
                    share(so_far)});
  }
  const FeatureName& first = network_features[learning.findings.front().feature];
  return fmt::format("\n{}\nThe time follows {} most closely: {}.\n", in_columns(rows, "lrrr"),
                     first.name, first.meaning);
}

std::string score_text(const Diagnosis& diagnosis) {
  const auto& [correlation, of_hop_bytes, median_error] = diagnosis.score;
  return fmt::format(
      "\nOn {} that the model was not fitted to\n{}",
      counted(static_cast<std::int64_t>(diagnosis.held_out), "mapping"),
      in_columns({{"  Rank correlation of the model", correlation_text(correlation)},
                  {"  Rank correlation of hop-bytes alone", correlation_text(of_hop_bytes)},
                  {"  Median error of the model", percent(median_error)}},
                 "lr"));
}

std::string ranked_mappings_text(const Diagnosis& diagnosis) {
  constexpr std::size_t most_rows = 20;
  if (diagnosis.ranking.empty()) return "";
  std::vector<TextRow> rows{{"Mapping", "Predicted", "Simulated"}};
  for (const RankedMapping& mapping : diagnosis.ranking) {
    if (rows.size() > most_rows) break;
    rows.push_back({mapping.name, to_string(mapping.predicted),
                    rows.size() == 1 ? to_string(diagnosis.best_time) : "",
                    mapping.is_extrapolated ? "outside what the model has seen" : ""});
  }
  const std::size_t more = diagnosis.ranking.size() + 1 - rows.size();
  return "\n" + in_columns(rows, "lrr") +
         (more > 0 ? fmt::format("and {} more, which --json lists\n", more) : "");
}

Json number_or_null(std::optional<double> number) { return number ? Json(*number) : Json(); }

std::string feature_field(const FeatureName& feature) {
  return fmt::format("{}{}", feature.name, feature.unit == "s" ? "_s" : "");
}

Json features_json(const NetworkFeatures& features) {
  Json fields;
  for (std::size_t i = 0; i < features.size(); ++i) {
    fields[feature_field(network_features[i])] = features[i];
  }
  return fields;
}

Json sample_json(const Diagnosis& diagnosis, std::size_t index) {
  Json fields = features_json(diagnosis.samples[index].features);
  fields["time_s"] = diagnosis.samples[index].time.seconds();
  if (!diagnosis.learning) return fields;
  fields["predicted_s"] = diagnosis.predicted[index].seconds();
  fields["held_out"] = index + diagnosis.held_out >= diagnosis.samples.size();
  return fields;
}

void add_learning(Json& fields, const Diagnosis& diagnosis) {
  for (const auto& [feature, correlation, alone, so_far] : diagnosis.learning->findings) {
    fields["features"].push_back({{"name", network_features[feature].name},
                                  {"rank_correlation", number_or_null(correlation)},
                                  {"explains_alone", number_or_null(alone)},
                                  {"explains_so_far", number_or_null(so_far)}});
  }
  fields["explained"] = diagnosis.learning->explained;
  fields["held_out"] = {
      {"mappings", diagnosis.held_out},
      {"rank_correlation", number_or_null(diagnosis.score.correlation)},
      {"hop_bytes_rank_correlation", number_or_null(diagnosis.score.hop_bytes_correlation)},
      {"median_error", diagnosis.score.median_error}};
  for (const RankedMapping& mapping : diagnosis.ranking) {
    Json& entry = fields["ranking"].emplace_back(Json{{"name", mapping.name},
                                                      {"predicted_s", mapping.predicted.seconds()},
                                                      {"extrapolated", mapping.is_extrapolated}});
    entry.update(features_json(mapping.features));
  }
  if (!diagnosis.ranking.empty()) fields["ranking"][0]["time_s"] = diagnosis.best_time.seconds();
}

}  // namespace

std::string diagnosis_text(const Diagnosis& diagnosis) {
  const Scenario& scenario = diagnosis.scenario;
  const auto [fastest, slowest] = std::ranges::minmax(diagnosis.samples, {}, &MappingSample::time);
  const std::string head = fmt::format(
      "{}: {} on {} of {}\nAs given it takes {}; over {}, from {} to {}.\n",
      scenario.request.workload, counted(std::ssize(scenario.placement), "rank"),
      counted(nodes_used(scenario.placement), "node"), scenario.machine.name,
      to_string(diagnosis.given_time), counted(std::ssize(diagnosis.samples), "distinct mapping"),
      to_string(fastest.time), to_string(slowest.time));
  if (!diagnosis.learning) return head + "\nThe mappings differ too little to learn from.\n";
  return head + findings_text(*diagnosis.learning) + score_text(diagnosis) +
         ranked_mappings_text(diagnosis);
}

std::string diagnosis_json(const Diagnosis& diagnosis) {
  Json fields{{"workload", diagnosis.scenario.request.workload},
              {"machine", diagnosis.scenario.machine.name},
              {"time_s", diagnosis.given_time.seconds()}};
  if (diagnosis.learning) add_learning(fields, diagnosis);
  for (std::size_t i = 0; i < diagnosis.samples.size(); ++i) {
    fields["samples"].push_back(sample_json(diagnosis, i));
  }
  fields["warnings"] = diagnosis.warnings;
  return json_document(fields);
}

std::string diagnosis_csv(const Diagnosis& diagnosis) {
  std::string text;
  for (std::size_t i = 0; i < diagnosis.samples.size(); ++i) {
    const Json fields = sample_json(diagnosis, i);
    TextRow names;
    TextRow cells;
    for (const auto& field : fields.items()) {
      names.push_back(field.key());
      cells.push_back(field.value().dump());
    }
    text += (i == 0 ? csv_row(names) : "") + csv_row(cells);
  }
  return text;
}

}  // namespace tryst
