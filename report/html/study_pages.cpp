#include "report/html/study_pages.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "report/html/page.hpp"
#include "report/pictures/markup.hpp"

namespace tryst {
namespace {

Json case_data(const std::string& name, const Timing& measured, Time predicted, double error) {
  return {{"name", name},
          {"measured", measured.median.seconds()},
          {"low", measured.low.seconds()},
          {"high", measured.high.seconds()},
          {"hasNoise", is_noise_known(measured)},
          {"predicted", predicted.seconds()},
          {"error", error}};
}

Json section_data(const CalibratedWay& way) {
  Json cases = Json::array();
  for (const FittedCase& item : way.cases) {
    cases.push_back(case_data(item.name, {item.measured, item.low, item.high},
                              item.measured.scaled(1 + item.error), item.error));
  }
  Json values = Json::array();
  for (const auto& [key, value, is_assumed] : way.values) {
    const auto interval = std::ranges::find(way.intervals, key, &Interval::key);
    values.push_back(Json::array(
        {key, value,
         interval == way.intervals.end() ? "" : interval->low + " to " + interval->high}));
  }
  const std::string hosts =
      way.hosts.empty() ? "" : fmt::format(": {}", fmt::join(way.hosts, ", "));
  return {{"title", (way.is_within_node ? "Within a node" : "Between nodes") + hosts},
          {"remark",
           "The machine was fitted to these cases, so they test the fit and are not "
           "predictions. For predictions, run tryst validate."},
          {"medianError", way.median_error},
          {"maxError", way.max_error},
          {"cases", cases},
          {"values", values}};
}

}  // namespace

std::string calibration_page(const Calibration& calibration, const std::string& machine_file) {
  Json content{{"sections", Json::array()}, {"warnings", calibration.warnings}};
  for (const CalibratedWay& way : calibration.ways)
    content["sections"].push_back(section_data(way));
  return html_document(
      {.kind = "accuracy",
       .title = "Calibration of " + machine_file,
       .subtitle = calibration.library + " · its other values are those of " + calibration.base,
       .content = compact_json(content)});
}

std::string validation_page(const Validation& validation) {
  Json cases = Json::array();
  for (const Comparison& item : validation.cases) {
    cases.push_back(case_data(item.name + (item.is_fitted ? " (fitted)" : ""), item.measured,
                              item.predicted, item.error()));
  }
  const bool has_fitted = std::ranges::any_of(validation.cases, &Comparison::is_fitted);
  const Json section{
      {"title", "Summary"},
      {"remark", has_fitted ? "The machine was calibrated on the cases marked as fitted, so they "
                              "are not predictions."
                            : "An error is positive where the prediction is the longer."},
      {"medianError", validation.median_error},
      {"maxError", validation.max_error},
      {"cases", cases},
      {"values", Json::array()}};
  return html_document({.kind = "accuracy",
                        .title = "Validation of " + validation.machine,
                        .subtitle = validation.library,
                        .content = compact_json({{"sections", Json::array({section})},
                                                 {"warnings", validation.warnings}})});
}

}  // namespace tryst
