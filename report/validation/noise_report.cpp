#include "report/validation/noise_report.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/formats/columns.hpp"
#include "report/formats/json.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

struct DetourLengths {
  Time median;
  Time longest;
};

DetourLengths lengths_of(const DetourTrace& trace) {
  std::vector<Detour> sorted = trace.detours;
  if (sorted.empty()) return {};
  std::ranges::sort(sorted, {}, &Detour::duration);
  return {sorted[sorted.size() / 2].duration, sorted.back().duration};
}

double duty_cycle(const DetourTrace& trace) {
  return trace.lost().seconds() / trace.span.seconds();
}

}  // namespace

std::string noise_text(const DetourTrace& trace, const std::string& file) {
  const auto [median, longest] = lengths_of(trace);
  const std::vector<TextRow> rows{
      {"Watched", to_string(trace.span)},
      {"Detours", with_commas(std::ssize(trace.detours))},
      {"  median", to_string(median)},
      {"  longest", to_string(longest)},
      {"Time lost", fmt::format("{:.3g}%", 100 * duty_cycle(trace))},
  };
  return fmt::format("{}\nTo use it: --set noise.kind=trace --set {}\n", in_columns(rows, "lr"),
                     shell_word("noise.trace=" + file));
}

std::string noise_json(const DetourTrace& trace, const std::string& file) {
  const auto [median, longest] = lengths_of(trace);
  return json_document({{"file", file},
                        {"span_s", trace.span.seconds()},
                        {"detours", trace.detours.size()},
                        {"median_s", median.seconds()},
                        {"longest_s", longest.seconds()},
                        {"duty_cycle", duty_cycle(trace)}});
}

}  // namespace tryst
