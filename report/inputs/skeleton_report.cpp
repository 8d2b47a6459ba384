#include "report/inputs/skeleton_report.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "report/formats/columns.hpp"
#include "report/formats/json.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

/// Of the messages, the bytes and the time. Where the trace has none, any is an error of 100%.
std::array<double, 3> skeleton_errors(const Skeleton::Totals& got, const Skeleton::Totals& wanted) {
  const auto error = [](auto value, auto right) {
    if (right == 0) return value == 0 ? 0.0 : 1.0;
    return static_cast<double>(value) / static_cast<double>(right) - 1;
  };
  return {error(got.messages, wanted.messages), error(got.bytes.count(), wanted.bytes.count()),
          error(got.time.seconds(), wanted.time.seconds())};
}

TextRow totals_row(std::string name, const Skeleton::Totals& totals,
                   const Skeleton::Totals* wanted = nullptr) {
  const std::array values{with_commas(totals.messages), to_string(totals.bytes),
                          to_string(totals.time)};
  TextRow row{std::move(name)};
  for (std::size_t i = 0; i < values.size(); ++i) {
    row.push_back(values[i]);
    row.push_back(wanted ? fmt::format("{:+.1f}%", 100 * skeleton_errors(totals, *wanted)[i]) : "");
  }
  return row;
}

Json totals_json(const Skeleton::Totals& totals, const Skeleton::Totals* wanted = nullptr) {
  Json fields{{"messages", totals.messages},
              {"bytes", totals.bytes.count()},
              {"time_s", totals.time.seconds()}};
  if (wanted) {
    const auto [messages, bytes, time] = skeleton_errors(totals, *wanted);
    fields["errors"] = {{"messages", messages}, {"bytes", bytes}, {"time", time}};
  }
  return fields;
}

std::string omissions_text(const Skeleton& skeleton) {
  if (skeleton.omissions.empty())
    return "All the traffic has a structure, and is in the pattern.\n";
  std::vector<TextRow> rows{{"Calls", "Bytes", "Left out, since it has no structure"}};
  for (const auto& [site, calls, bytes] : skeleton.omissions) {
    rows.push_back({percent(calls), percent(bytes), site});
  }
  return in_columns(rows, "rrl");
}

}  // namespace

std::string skeleton_text(const Skeleton& skeleton, const std::string& file) {
  std::vector<TextRow> sources{{"Trace", "Ranks", "Grid"}};
  for (const auto& [trace, ranks, grid] : skeleton.sources) {
    sources.push_back({trace, with_commas(ranks), fmt::format("{}", fmt::join(grid, "x"))});
  }
  std::vector<TextRow> check{{"", "Messages", "Error", "Bytes", "Error", "Time", "Error"},
                             totals_row("The trace", skeleton.replayed)};
  if (skeleton.predicted) {
    check.push_back(totals_row("Predicted without it", *skeleton.predicted, &skeleton.replayed));
  }
  check.push_back(totals_row("The pattern, fitted to all", skeleton.fitted, &skeleton.replayed));
  return fmt::format(
      "Wrote {}: {}, with {}\n\n{}\nChecked on the largest trace, with {} of {}:\n{}\n{}", file,
      counted(std::ranges::count(skeleton.lua, '\n'), "line"),
      skeleton.steps ? "a main loop of " + counted(*skeleton.steps, "step") : "no main loop",
      in_columns(sources, "lr"), counted(skeleton.sources.back().ranks, "rank"), skeleton.machine,
      in_columns(check, "lrrrrrr"), omissions_text(skeleton));
}

std::string skeleton_json(const Skeleton& skeleton, const std::string& file) {
  Json traces = Json::array();
  for (const auto& [trace, ranks, grid] : skeleton.sources) {
    traces.push_back({{"trace", trace}, {"ranks", ranks}, {"grid", grid}});
  }
  Json unstructured = Json::array();
  for (const auto& [site, calls, bytes] : skeleton.omissions) {
    unstructured.push_back({{"site", site}, {"share_of_calls", calls}, {"share_of_bytes", bytes}});
  }
  const Json check{
      {"machine", skeleton.machine},
      {"ranks", skeleton.sources.back().ranks},
      {"trace", totals_json(skeleton.replayed)},
      {"predicted",
       skeleton.predicted ? totals_json(*skeleton.predicted, &skeleton.replayed) : Json()},
      {"fitted", totals_json(skeleton.fitted, &skeleton.replayed)}};
  return json_document({{"pattern", file},
                        {"traces", traces},
                        {"steps", skeleton.steps ? Json(*skeleton.steps) : Json()},
                        {"check", check},
                        {"unstructured", unstructured},
                        {"warnings", skeleton.warnings}});
}

}  // namespace tryst
