#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/options/common_options.hpp"
#include "cli/terminal/output.hpp"
#include "report/tolerance/tolerance_report.hpp"
#include "sim/error.hpp"
#include "sim/files/files.hpp"
#include "sim/text.hpp"

namespace tryst::cli {
namespace {

/// Reads "1%,0.02". A bare number above `most_bare` is more likely a percentage without its sign.
std::vector<double> fractions_in(const std::string& text, double most_bare) {
  constexpr double least = 1e-6;
  constexpr double most = 100;
  std::vector<double> fractions;
  for (const std::string_view item : split_words(text, ",")) {
    const std::string_view word = trim(item);
    const bool is_percent = word.ends_with('%');
    const double number =
        to_real(trim(word.substr(0, word.size() - (is_percent ? 1 : 0)))).value_or(0);
    const double fraction = is_percent ? number / 100 : number;
    const bool is_in_range = fraction >= least && fraction <= (is_percent ? most : most_bare);
    if (!is_in_range) {
      throw InputError(fmt::format("\"{}\" is not a fraction, such as 5% or 0.05", word));
    }
    fractions.push_back(fraction);
  }
  if (fractions.empty()) throw InputError("it is empty");
  return fractions;
}

struct FindTolerance {
  ToleranceRequest request;
  std::string html;
  bool json = false;

  void declare(Syntax& syntax) {
    add_workload_argument(syntax, request.scenario).required();
    add_scenario_options(syntax, request.scenario);
    add_region_option(syntax, request.scenario);
    syntax.each("--slowdown", "PERCENT,...", "The slowdowns to find (default: 1%,2%,5%)",
                [this](const std::string& text) { request.slowdowns = fractions_in(text, 0.99); });
    syntax.each("--latency", "TIME,...",
                "Also show the time with these latencies added, as in 1us,10us",
                [this](const std::string& text) {
                  for (const std::string_view item : split_words(text, ",")) {
                    request.added_latencies.push_back(parse_time(item));
                  }
                });
    syntax.each("--bandwidth", "PERCENT,...",
                "Also show the time with these fractions of the bandwidth, as in 50%,10%",
                [this](const std::string& text) {
                  for (const double fraction : fractions_in(text, 1)) {
                    if (fraction > 1) throw InputError("a part cannot be more than 100%");
                    request.bandwidth_fractions.push_back(fraction);
                  }
                });
    add_page_option(syntax, html, "Write a page that plots the two curves");
    add_json_flag(syntax, json);
  }

  Tolerance search() const {
    ProgressLine line;
    std::int64_t runs = 0;
    return find_tolerance(request, [&] {
      ++runs;
      line.update([&] { return counted(runs, "run"); });
    });
  }

  ExitStatus run() const {
    const Tolerance tolerance = search();
    if (!html.empty()) write_atomically(html, tolerance_page(tolerance));
    print_findings(json, {[&] { return tolerance_text(tolerance); },
                          [&] { return tolerance_json(tolerance); }});
    print_warnings(tolerance.warnings);
    return ExitStatus::done;
  }
};

}  // namespace

void add_tolerance(Syntax& tryst) {
  tryst.command<FindTolerance>(
      "tolerance", "Find how much latency or lost bandwidth slows a workload by 1, 2 and 5%",
      "tryst tolerance halo -m dragonfly -n 64 -p compute=100us");
}

}  // namespace tryst::cli
