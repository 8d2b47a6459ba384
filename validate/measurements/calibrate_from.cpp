#include "validate/measurements/calibrate_from.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "sim/text.hpp"
#include "study/machine/checks.hpp"
#include "study/machine/machine_file.hpp"
#include "study/machine/settings.hpp"
#include "validate/measurements/prediction.hpp"
#include "validate/measurements/way_fit.hpp"
#include "validate/samples.hpp"

namespace tryst {
namespace {

/// A fit simulates its cases some hundred times.
constexpr std::int64_t most_fitted_payloads = 250'000;

/// The cheapest, up to the limit, but at least one.
std::vector<MeasuredCase> affordable_cases(const std::vector<MeasuredCase>& cases,
                                           const Machine& machine) {
  const std::vector<CasePrediction> runs = predict(cases, machine);
  std::vector<std::size_t> order(cases.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return runs[i].payloads; });
  std::vector<MeasuredCase> chosen;
  std::int64_t payloads = 0;
  for (const std::size_t i : order) {
    payloads += runs[i].payloads;
    if (payloads <= most_fitted_payloads || chosen.empty()) chosen.push_back(cases[i]);
  }
  return chosen;
}

void accept_measured(Calibration& calibration, const Assignment& assignment) {
  set_parameter(calibration.machine, assignment.key, {assignment.value},
                {Origin::measured, calibration.library, {"calibration"}});
  calibration.ways.back().values.push_back(assignment);
}

void note_errors(Calibration& calibration, const std::vector<MeasuredCase>& cases) {
  CalibratedWay& way = calibration.ways.back();
  std::vector<double> sizes;
  for (const CasePrediction& prediction : predict(cases, calibration.machine)) {
    const MeasuredCase& measured = cases[sizes.size()];
    const double error = relative_error(prediction, measured);
    const Timing timing = measured.timing();
    way.cases.push_back({measured.name(), timing.median, error, timing.low, timing.high});
    sizes.push_back(std::abs(error));
  }
  way.median_error = quantile(sizes, 0.5);
  way.max_error = quantile(sizes, 1);
}

void calibrate_way_from(Calibration& calibration, const std::vector<MeasuredCase>& cases) {
  const bool is_within_node = cases.front().is_within_node();
  const std::int32_t most_on_a_node =
      std::ranges::max_element(cases, {}, &MeasuredCase::ranks_per_node)->ranks_per_node;
  calibration.ways.push_back({is_within_node});
  if (calibration.machine.node.cores < most_on_a_node)
    accept_measured(calibration, {"node.cores", std::to_string(most_on_a_node)});

  const std::vector<MeasuredCase> fitted = affordable_cases(cases, calibration.machine);
  if (fitted.size() < cases.size()) {
    calibration.warnings.push_back(fmt::format(
        "The fit takes cases of {} messages in all, so it leaves out the {} with the most. Its "
        "errors include them.",
        with_commas(most_fitted_payloads), cases.size() - fitted.size()));
  }
  for (const Assignment& assignment : fit_way(calibration.machine, fitted, calibration.warnings))
    accept_measured(calibration, assignment);
  note_errors(calibration, cases);
}

}  // namespace

Calibration calibrate_from(const Measurements& measurements, const Machine& base) {
  check_machine(base);
  Calibration calibration{.machine = base,
                          .base = base.name,
                          .library = measurements.source,
                          .warnings = measurements.warnings};
  // Cases between nodes may have messages within them too, so those are fitted first.
  for (const bool is_within_node : {true, false}) {
    std::vector<MeasuredCase> cases = measurements.cases;
    std::erase_if(cases,
                  [&](const MeasuredCase& of) { return of.is_within_node() != is_within_node; });
    if (!cases.empty()) calibrate_way_from(calibration, cases);
  }
  calibration.machine.description = "Calibrated on " + measurements.source;
  return calibration;
}

Calibration calibrate_from_files(const std::vector<std::string>& files, const Machine& base,
                                 const CalibrationOptions& options,
                                 const std::filesystem::path& output) {
  if (const auto samples = std::ranges::find_if(files, is_sample_file); samples != files.end()) {
    if (files.size() > 1) throw InputError({*samples}, "saved samples go with no other file");
    return calibrate_from_samples(*samples, base, options, output);
  }
  check_before_calibrating(base, output);
  Calibration calibration =
      calibrate_from(read_measurements(files, {options.ranks, options.ranks_per_node}), base);
  write_machine(output, calibration.machine);
  return calibration;
}

}  // namespace tryst
