#include "validate/fitting/fit_record.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "sim/text.hpp"
#include "validate/fitting/rows/prediction.hpp"
#include "validate/fitting/rows/sampling.hpp"
#include "validate/held_out.hpp"

namespace tryst {
namespace {

constexpr std::int64_t recording_effort = 8'000'000;
/// A fitted row that is further off is not explained.
constexpr double largest_explained_error = 0.25;
constexpr std::size_t most_warnings = 5;

struct Scored {
  const Row* row = nullptr;
  double error = 0;
};

std::vector<Scored> scored_sample(std::span<Row> rows, const Machine& machine) {
  update_efforts(rows, machine);
  const std::vector<std::span<Row>> all = series_of(rows);
  const std::int64_t cheapest = std::ranges::min_element(rows, {}, &Row::effort)->effort;
  const auto taken = spread_sample(
      efforts_of(all), {std::max(recording_effort, cheapest), std::max(most_effort, cheapest)});

  std::vector<Scored> scored;
  std::vector<MeasuredCase> cases;
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (const std::size_t member : taken[i]) {
      scored.push_back({&all[i][member]});
      cases.push_back(*all[i][member].measured);
    }
  }
  const std::vector<CasePrediction> predictions = predict(cases, machine);
  for (std::size_t i = 0; i < cases.size(); ++i)
    scored[i].error = relative_error(predictions[i], cases[i]);
  return scored;
}

/// In the order of their files.
void list_cases(CalibratedWay& way, std::vector<Scored> scored) {
  std::ranges::sort(scored, {}, [](const Scored& of) { return of.row->measured; });
  std::vector<double> sizes;
  for (const auto& [row, error] : scored) {
    if (row->measured->is_within_node() != way.is_within_node) continue;
    const Timing timing = row->measured->timing();
    way.cases.push_back({row->measured->name(), timing.median, error, timing.low, timing.high});
    sizes.push_back(std::abs(error));
  }
  if (sizes.empty()) return;
  way.median_error = quantile(sizes, 0.5);
  way.max_error = quantile(sizes, 1);
}

std::vector<Check> checks_of(const std::vector<Scored>& scored, const Machine& machine) {
  std::vector<HeldOutCase> cases;
  for (const auto& [row, error] : scored) {
    if (!row->is_fitted) cases.emplace_back(job_of_measured(*row->measured)).error = error;
  }
  return checks_of_cases(std::move(cases), machine);
}

/// One entry for each series, the worst first.
std::vector<std::string> unexplained_rows(const std::vector<Scored>& scored) {
  std::map<std::string_view, std::vector<Scored>> by_series;
  for (const Scored& item : scored) {
    if (item.row->is_fitted && std::abs(item.error) > largest_explained_error)
      by_series[item.row->series].push_back(item);
  }
  std::multimap<double, std::string, std::greater<>> entries;
  for (const auto& [series, items] : by_series) {
    const double worst =
        std::ranges::max(items, {}, [](const Scored& of) { return std::abs(of.error); }).error;
    const Row& first = *items.front().row;
    const std::string pattern = first.measured->path() == DataPath::host
                                    ? first.pattern()
                                    : job_of_measured(*first.measured).work;
    const std::string least = to_string(items.front().row->size);
    const std::string sizes = items.size() == 1
                                  ? least
                                  : fmt::format("{} sizes from {} to {}", items.size(), least,
                                                to_string(items.back().row->size));
    entries.emplace(std::abs(worst),
                    fmt::format("{}: {} with{}, off by up to {:+.0f}%", pattern, sizes,
                                series.substr(series.find(' ')), 100 * worst));
  }
  std::vector<std::string> texts;
  for (auto& [size, text] : entries) texts.push_back(std::move(text));
  return texts;
}

void warn_of(const std::vector<std::string>& unexplained, std::vector<std::string>& warnings) {
  for (std::size_t i = 0; i < std::min(unexplained.size(), most_warnings); ++i)
    warnings.push_back(fmt::format("The fit cannot explain {}.", unexplained[i]));
  if (unexplained.size() > most_warnings) {
    warnings.push_back(fmt::format("The machine file lists {} more that the fit cannot explain.",
                                   unexplained.size() - most_warnings));
  }
}

}  // namespace

void record_errors(Calibration& calibration, std::span<Row> rows) {
  const std::vector<Scored> scored = scored_sample(rows, calibration.machine);
  if (scored.size() < rows.size()) {
    calibration.warnings.push_back(
        fmt::format("To be quick, the errors leave out {}. tryst validate --from takes all.",
                    counted(std::ssize(rows) - std::ssize(scored), "large case")));
  }
  for (CalibratedWay& way : calibration.ways) list_cases(way, scored);
  calibration.machine.trust = {checks_of(scored, calibration.machine), unexplained_rows(scored)};
  warn_of(calibration.machine.trust.unexplained, calibration.warnings);
}

}  // namespace tryst
