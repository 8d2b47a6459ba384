#include "report/tolerance/tolerance_report.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/formats/columns.hpp"
#include "report/html/page.hpp"
#include "report/pictures/markup.hpp"
#include "report/run/site_report.hpp"
#include "report/trust/trust_report.hpp"
#include "sim/text.hpp"
#include "study/summary.hpp"

namespace tryst {
namespace {

/// How a curve and its values are written.
struct CurveStyle {
  const char* title;
  const char* field;
  std::string (*text_of)(double value);
};

std::string short_percent(double fraction) { return fmt::format("{:.3g}%", 100 * fraction); }

constexpr CurveStyle latency_style{"Added latency", "added_latency_s", [](double seconds) {
                                     return to_string(Time::from_seconds(seconds));
                                   }};
constexpr CurveStyle bandwidth_style{"Bandwidth", "bandwidth_fraction", short_percent};

double slowdown_at(const Tolerance& tolerance, const ToleranceCurve::Point& point) {
  return point.time.seconds() / tolerance.time.seconds() - 1;
}

std::string limits_text(const Tolerance& tolerance) {
  std::vector<TextRow> rows{{"Slower by", "With added latency", "Or with bandwidth at"}};
  for (std::size_t i = 0; i < tolerance.slowdowns.size(); ++i) {
    const std::optional<double>& latency = tolerance.latency.limits[i];
    const std::optional<double>& bandwidth = tolerance.bandwidth.limits[i];
    rows.push_back({short_percent(tolerance.slowdowns[i]),
                    latency ? latency_style.text_of(*latency) : "never",
                    bandwidth ? bandwidth_style.text_of(*bandwidth) : "never"});
  }
  return in_columns(rows, "rrr");
}

std::string curve_text(const Tolerance& tolerance, const ToleranceCurve& curve,
                       const CurveStyle& style) {
  constexpr double longest_bar = 40;
  if (curve.points.size() < 2) return {};
  double worst = tolerance.slowdowns.back();
  for (const auto& point : curve.points) worst = std::max(worst, slowdown_at(tolerance, point));
  std::vector<TextRow> rows{{style.title, "Time", "Slower by"}};
  for (const auto& point : curve.points) {
    const double slowdown = slowdown_at(tolerance, point);
    rows.push_back({style.text_of(point.value), to_string(point.time), percent(slowdown),
                    std::string(std::lround(longest_bar * std::max(slowdown, 0.0) / worst), '#')});
  }
  std::vector<TextRow> sites;
  sites.reserve(curve.sites.size());
  for (const auto& [site, added_s, share] : curve.sites) {
    sites.push_back({"  " + percent(share), label_of(site)});
  }
  return "\n" + in_columns(rows, "rrr") +
         (sites.empty() ? "" : "These calls slow down most, by share of the added time:\n") +
         in_columns(sites, "r");
}

Json curve_json(const Tolerance& tolerance, const ToleranceCurve& curve, const CurveStyle& style) {
  Json fields{{"curve", Json::array()}, {"sites", Json::array()}};
  for (const auto& point : curve.points) {
    fields["curve"].push_back({{style.field, point.value},
                               {"time_s", point.time.seconds()},
                               {"slowdown", slowdown_at(tolerance, point)}});
  }
  for (const auto& [site, added_s, share] : curve.sites) {
    Json& entry = fields["sites"].emplace_back(site_json(site));
    entry["added_s"] = added_s;
    entry["share"] = share;
  }
  return fields;
}

Json tolerance_fields(const Tolerance& tolerance) {
  const Scenario& scenario = tolerance.scenario;
  const auto or_null = [](const std::optional<double>& limit) {
    return limit ? Json(*limit) : Json();
  };
  Json limits = Json::array();
  for (std::size_t i = 0; i < tolerance.slowdowns.size(); ++i) {
    limits.push_back({{"slowdown", tolerance.slowdowns[i]},
                      {latency_style.field, or_null(tolerance.latency.limits[i])},
                      {bandwidth_style.field, or_null(tolerance.bandwidth.limits[i])}});
  }
  return {{"workload", scenario.request.workload},
          {"machine", scenario.machine.name},
          {"ranks", scenario.placement.size()},
          {"nodes", nodes_used(scenario.placement)},
          {"time_s", tolerance.time.seconds()},
          {"limits", limits},
          {"latency", curve_json(tolerance, tolerance.latency, latency_style)},
          {"bandwidth", curve_json(tolerance, tolerance.bandwidth, bandwidth_style)},
          {"trust", trust_json(tolerance.trust)},
          {"warnings", tolerance.warnings}};
}

std::string job_as_given(const Tolerance& tolerance) {
  const Scenario& scenario = tolerance.scenario;
  const std::string& region = scenario.request.region;
  return fmt::format("{} on {} of {}, {}{}", counted(std::ssize(scenario.placement), "rank"),
                     counted(nodes_used(scenario.placement), "node"), scenario.machine.name,
                     to_string(tolerance.time), region.empty() ? "" : " in the region " + region);
}

}  // namespace

std::string tolerance_text(const Tolerance& tolerance) {
  return fmt::format("{}: {}\n\n", tolerance.scenario.request.workload, job_as_given(tolerance)) +
         limits_text(tolerance) + curve_text(tolerance, tolerance.latency, latency_style) +
         curve_text(tolerance, tolerance.bandwidth, bandwidth_style) + "\n" +
         trust_line(tolerance.trust);
}

std::string tolerance_json(const Tolerance& tolerance) {
  return json_document(tolerance_fields(tolerance));
}

std::string tolerance_page(const Tolerance& tolerance) {
  return html_document({.kind = "tolerance",
                        .title = "Network tolerance of " + tolerance.scenario.request.workload,
                        .subtitle = job_as_given(tolerance),
                        .content = compact_json(tolerance_fields(tolerance))});
}

}  // namespace tryst
