#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/formats/csv.hpp"
#include "report/run/run_report.hpp"
#include "report/trust/trust_report.hpp"
#include "report/what_if/sweep_report.hpp"
#include "sim/text.hpp"
#include "study/sweep/values.hpp"

namespace tryst {
namespace {

struct AxisNumbers {
  /// Whole ones are integers, and "unlimited" is null.
  Json numbers = Json::array();
  std::string_view unit;
};

/// Absent unless every value is of one kind. A bare number goes with any.
std::optional<AxisNumbers> numbers_of(const SweepAxis& axis) {
  constexpr double largest_exact = 0x1p53;
  AxisNumbers found;
  for (const std::string& value : axis.values) {
    if (equal_ignoring_case(value, "unlimited")) {
      found.numbers.push_back(nullptr);
      continue;
    }
    const auto measure = measure_of(value);
    if (!measure) return std::nullopt;
    const auto [number, unit] = *measure;
    if (found.unit.empty()) found.unit = unit;
    if (!unit.empty() && unit != found.unit) return std::nullopt;
    const bool is_whole = number == std::trunc(number) && std::abs(number) < largest_exact;
    found.numbers.push_back(is_whole ? Json(static_cast<std::int64_t>(number)) : Json(number));
  }
  return found;
}

/// An axis whose values have units, again as plain numbers.
struct NumericColumn {
  std::string heading;
  const SweepAxis* axis;
  Json numbers;
};

std::vector<NumericColumn> numeric_columns(const SweepGrid& grid) {
  const std::map<std::string_view, std::string> suffixes{
      {"s", "_in_s"}, {"B", "_in_bytes"}, {"B/s", "_in_bytes_per_s"}};
  std::vector<NumericColumn> columns;
  for (const SweepAxis& axis : grid.axes()) {
    if (const auto found = numbers_of(axis); found && !found->unit.empty()) {
      columns.push_back({axis.key + suffixes.at(found->unit), &axis, found->numbers});
    }
  }
  return columns;
}

Json sweep_axes_json(const SweepGrid& grid) {
  Json axes = Json::array();
  std::string leader;
  for (const SweepAxis& axis : grid.axes()) {
    Json fields{{"key", axis.key}, {"values", axis.values}};
    if (const auto found = numbers_of(axis)) {
      const bool are_finite = std::ranges::none_of(found->numbers, &Json::is_null);
      fields[are_finite ? "numbers" : "finite_numbers"] = found->numbers;
      fields["unit"] = found->unit;
    }
    if (axis.follows) fields["follows"] = leader;
    if (!axis.follows) leader = axis.key;
    axes.push_back(std::move(fields));
  }
  return axes;
}

Json sweep_settings_json(const SweepGrid& grid, std::size_t point) {
  Json settings = Json::object();
  for (const SweepAxis& axis : grid.axes()) settings[axis.key] = axis.at(point);
  return settings;
}

Json sweep_run_json(const Sweep& sweep, std::size_t point) {
  const SweepRun& run = sweep.runs[point];
  Json fields{{"settings", sweep_settings_json(sweep.grid, point)},
              {"status", name_of(run.status)}};
  fields.update(run.is_done() ? Json::parse(run.text) : Json{{"error", run.text}});
  return fields;
}

Json seed_group_json(const Sweep& sweep, const SeedGroup& group) {
  Json fields{{"settings", sweep_settings_json(sweep.grid, group.points.front())},
              {"runs", group.points.size()},
              {"finished", group.finished}};
  fields["settings"].erase("seed");
  if (!group.seconds) return fields;
  const auto& [mean, margin, least, most] = *group.seconds;
  fields["mean_s"] = mean;
  if (margin) fields.update({{"low_s", mean - *margin}, {"high_s", mean + *margin}});
  fields.update({{"min_s", least}, {"max_s", most}});
  return fields;
}

/// The cell is empty where a run has no such figure.
void add_csv_cells(TextRow& row, const Json& fields, const TextRow& names) {
  for (const std::string& name : names) {
    row.push_back(fields.contains(name) ? fields[name].dump() : "");
  }
}

}  // namespace

std::string sweep_record(const Scenario& scenario, const RunResult& result) {
  return run_fields(scenario, result, {}).dump(-1, ' ', false, Json::error_handler_t::replace);
}

Trust trust_in(const Sweep& sweep) {
  std::vector<Trust> parts;
  for (const SweepRun& run : sweep.runs) {
    if (run.is_done()) parts.push_back(trust_from_json(Json::parse(run.text).at("trust")));
  }
  return least_trust(parts, "run");
}

Json sweep_fields(const Sweep& sweep) {
  Json fields{{"workload", sweep.grid.base().workload},
              {"machine", sweep.grid.base().machine.name},
              {"axes", sweep_axes_json(sweep.grid)}};
  for (const SeedGroup& group : groups_over_seeds(sweep)) {
    fields["over_seeds"].push_back(seed_group_json(sweep, group));
  }
  Json& runs = fields["runs"] = Json::array();
  std::vector<Trust> parts;
  for (std::size_t i = 0; i < sweep.runs.size(); ++i) {
    runs.push_back(sweep_run_json(sweep, i));
    if (sweep.runs[i].is_done()) parts.push_back(trust_from_json(runs.back().at("trust")));
  }
  fields["trust"] = trust_json(least_trust(parts, "run"));
  return fields;
}

std::string sweep_json(const Sweep& sweep) { return json_document(sweep_fields(sweep)); }

std::string sweep_csv(const Sweep& sweep) {
  const std::vector<SeedGroup> groups = groups_over_seeds(sweep);
  std::vector<const SeedGroup*> group_of(sweep.runs.size());
  for (const SeedGroup& group : groups) {
    for (const std::size_t point : group.points) group_of[point] = &group;
  }
  const TextRow of_run{"time_s",   "compute_s", "mpi_s",    "waiting_s",
                       "messages", "bytes",     "hop_bytes"};
  const TextRow of_group = groups.empty() ? TextRow() : TextRow{"mean_s", "low_s", "high_s"};
  // These two come last, so that the other columns keep their places.
  const TextRow of_trust{"checked", "median_error", "max_error"};
  const std::vector<NumericColumn> numeric = numeric_columns(sweep.grid);

  TextRow heading;
  for (const SweepAxis& axis : sweep.grid.axes()) heading.push_back(axis.key);
  for (const TextRow& names : {TextRow{"status"}, of_run, of_group, TextRow{"error"}}) {
    heading.insert(heading.end(), names.begin(), names.end());
  }
  for (const std::string& name : of_trust) heading.push_back("trust_" + name);
  heading.emplace_back("trust_note");
  for (const NumericColumn& column : numeric) heading.push_back(column.heading);
  std::string text = csv_row(heading);
  for (std::size_t point = 0; point < sweep.runs.size(); ++point) {
    const SweepRun& run = sweep.runs[point];
    TextRow row;
    for (const SweepAxis& axis : sweep.grid.axes()) row.push_back(axis.at(point));
    row.emplace_back(name_of(run.status));
    Json fields = run.is_done() ? Json::parse(run.text) : Json::object();
    fields.update(fields.value("mean_rank", Json::object()));
    add_csv_cells(row, fields, of_run);
    if (group_of[point]) add_csv_cells(row, seed_group_json(sweep, *group_of[point]), of_group);
    row.push_back(run.is_done() ? "" : run.text.substr(0, run.text.find('\n')));
    const Json trust = fields.value("trust", Json::object());
    add_csv_cells(row, trust, of_trust);
    row.push_back(trust.value("note", ""));
    for (const auto& [name, axis, numbers] : numeric) {
      const Json& number = numbers[axis->index_at(point)];
      row.push_back(number.is_null() ? "inf" : number.dump());
    }
    text += csv_row(row);
  }
  return text;
}

std::vector<std::string> sweep_warnings(const Sweep& sweep) {
  constexpr std::size_t most_shown = 10;
  std::vector<std::string> warnings = sweep.warnings;
  std::set<std::string> seen;
  for (const SweepRun& run : sweep.runs) {
    if (!run.is_done()) continue;
    const Json fields = Json::parse(run.text);
    for (const std::string warning : fields["warnings"]) {
      if (seen.insert(warning).second && seen.size() <= most_shown) warnings.push_back(warning);
    }
  }
  if (seen.size() > most_shown) {
    warnings.push_back(fmt::format("--json has {} more.", seen.size() - most_shown));
  }
  if (!sweep.runs.empty() && sweep.progress.failed > 0) {
    warnings.push_back(fmt::format("{} of {} did not finish.", sweep.progress.failed,
                                   counted(std::ssize(sweep.runs), "run")));
  }
  return warnings;
}

}  // namespace tryst
