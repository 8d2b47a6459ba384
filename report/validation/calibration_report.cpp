#include "report/validation/calibration_report.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/formats/columns.hpp"
#include "report/formats/json.hpp"
#include "report/validation/validation_report.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

std::string fitted_cases_text(const CalibratedWay& way) {
  std::vector<TextRow> rows{{"  Case", "Measured", "Fit"}};
  for (const FittedCase& item : way.cases) {
    rows.push_back({"  " + item.name, to_string(item.measured), signed_percent(item.error)});
  }
  return "\n" + in_columns(rows, "lrr");
}

std::string where_text(const CalibratedWay& way) {
  if (way.hosts.empty()) return way.is_within_node ? "within a node" : "between nodes";
  return way.is_within_node
             ? "two ranks within " + way.hosts.front()
             : fmt::format("two ranks between {} and {}", way.hosts.front(), way.hosts.back());
}

std::string way_text(const Calibration& calibration, const CalibratedWay& way) {
  std::vector<TextRow> rows;
  std::string table;
  for (const auto& [key, value, is_assumed] : way.values) {
    if (value.find('\n') != std::string::npos) {
      table = fmt::format("  {}:\n", key);
      for (const std::string_view line : split_lines(value)) table += fmt::format("    {}\n", line);
      continue;
    }
    rows.push_back({"  " + std::string(key), value});
    const auto interval = std::ranges::find(way.intervals, key, &Interval::key);
    if (interval != way.intervals.end())
      rows.back().push_back(fmt::format("({} to {})", interval->low, interval->high));
  }
  std::string values =
      fmt::format("{}, {}\n{}{}", calibration.library, where_text(way), in_columns(rows), table);
  if (way.cases.empty()) return values;
  return fmt::format("{}The fit to {} is off by {} (median) and {} (worst).\n", values,
                     counted(std::ssize(way.cases), "case"), percent(way.median_error),
                     percent(way.max_error));
}

std::string unmeasured_text(const Calibration& calibration) {
  if (calibration.ways.size() > 1) return "";
  return calibration.ways.front().is_within_node
             ? "\nNothing was measured between nodes, so simulate with --ppn."
             : "\nNothing was measured within a node.";
}

Json way_json(const CalibratedWay& way) {
  Json values = Json::object();
  for (const auto& [key, value, is_assumed] : way.values) values[std::string(key)] = value;
  Json intervals = Json::object();
  for (const auto& [key, low, high] : way.intervals) {
    intervals[std::string(key)] = {{"low", low}, {"high", high}};
  }
  Json cases = Json::array();
  for (const FittedCase& item : way.cases) {
    cases.push_back(
        {{"name", item.name}, {"measured_s", item.measured.seconds()}, {"error", item.error}});
  }
  return {{"hosts", way.hosts},
          {"values", values},
          {"intervals", intervals},
          {"cases", cases},
          {"median_error", way.median_error},
          {"max_error", way.max_error}};
}

}  // namespace

std::string calibration_text(const Calibration& calibration, const std::string& file,
                             bool shows_cases) {
  std::string text;
  for (const CalibratedWay& way : calibration.ways) {
    text += way_text(calibration, way) + (shows_cases ? fitted_cases_text(way) : "") + "\n";
  }
  if (!calibration.samples.empty())
    text += fmt::format("Saved the samples in {}.\n", calibration.samples);
  return text + fmt::format("Wrote {}. Its other values are those of {}.{}\n", file,
                            calibration.base, unmeasured_text(calibration));
}

std::string calibration_json(const Calibration& calibration, const std::string& file) {
  Json fields{
      {"file", file},           {"base", calibration.base}, {"library", calibration.library},
      {"within_node", nullptr}, {"between_nodes", nullptr}, {"warnings", calibration.warnings}};
  if (!calibration.samples.empty()) fields["samples"] = calibration.samples;
  for (const CalibratedWay& way : calibration.ways) {
    fields[way.is_within_node ? "within_node" : "between_nodes"] = way_json(way);
  }
  return json_document(fields);
}

}  // namespace tryst
