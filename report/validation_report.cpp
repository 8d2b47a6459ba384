#include "report/validation_report.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "report/columns.hpp"
#include "report/json.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

std::string spread_text(const Timing& timing) {
  const auto relative = [&](Time time) {
    return 100 * (time - timing.median).seconds() / std::max(timing.median, 1_ns).seconds();
  };
  return fmt::format("-{:.0f}% +{:.0f}%", std::abs(relative(timing.low)), relative(timing.high));
}

}  // namespace

std::string signed_percent(double fraction) { return fmt::format("{:+.1f}%", 100 * fraction); }

std::string validation_text(const Validation& validation) {
  std::vector<TextRow> rows{{"Case", "Measured", "Spread", "Predicted", "Error"}};
  for (const Comparison& item : validation.cases) {
    rows.push_back({item.name, to_string(item.measured.median), spread_text(item.measured),
                    to_string(item.predicted), signed_percent(item.error())});
  }
  return fmt::format(
      "{}, {} on {}, against {}\n\n{}\n"
      "Median error {}, worst {}. The spread is from the 10th to the 90th percentile.\n",
      validation.library, counted(std::ssize(validation.placement), "rank"),
      counted(std::ssize(nodes_of(validation.placement)), "node"), validation.machine,
      in_columns(rows, "lrrrr"), percent(validation.median_error), percent(validation.max_error));
}

std::string validation_json(const Validation& validation) {
  Json cases = Json::array();
  for (const Comparison& item : validation.cases) {
    cases.push_back({{"name", item.name},
                     {"measured_s", item.measured.median.seconds()},
                     {"measured_p10_s", item.measured.low.seconds()},
                     {"measured_p90_s", item.measured.high.seconds()},
                     {"samples", item.measured.samples},
                     {"predicted_s", item.predicted.seconds()},
                     {"error", item.error()}});
  }
  return json_document({{"machine", validation.machine},
                        {"library", validation.library},
                        {"ranks", validation.placement.size()},
                        {"nodes", nodes_of(validation.placement).size()},
                        {"hosts", validation.hosts},
                        {"cases", cases},
                        {"median_error", validation.median_error},
                        {"max_error", validation.max_error},
                        {"warnings", validation.warnings}});
}

}  // namespace tryst
