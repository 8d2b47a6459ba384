#include "report/run/site_report.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "report/formats/columns.hpp"
#include "report/run/explanation.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

/// A sum over many ranks may pass the largest Time.
std::string seconds_text(double seconds) {
  return seconds < 1e6 ? to_string(Time::from_seconds(seconds)) : fmt::format("{:.0f} s", seconds);
}

/// "late sender 85%, transfer 15%"
std::string main_reasons_of(const SiteUse& use) {
  std::multimap<double, Reason, std::greater<>> shares;
  for (const Reason reason : all_reasons) {
    if (is_waiting(reason)) shares.emplace(use.seconds_of(reason) / use.waiting_s(), reason);
  }
  std::vector<std::string> parts;
  for (const auto& [share, reason] : shares) {
    if (share >= 0.05) parts.push_back(fmt::format("{} {:.0f}%", label_of(reason), 100 * share));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

/// Nothing for a trace without sites, whose path is not told apart by call.
std::optional<double> path_share(const Workload& workload, const Explanation& explanation,
                                 const SiteUse& use) {
  if (!workload.lines_repeat) return std::nullopt;
  return use.critical == Time()
             ? 0
             : use.critical.seconds() / explanation.critical_path.length().seconds();
}

void add_site_rows(std::vector<TextRow>& rows, const SiteUse& use, std::optional<double> share) {
  rows.push_back({"  " + with_commas(use.calls), to_string(use.bytes), seconds_text(use.time_s()),
                  seconds_text(use.waiting_s()), share ? percent(*share) : "", label_of(use.site)});
  if (use.waiting_s() == 0) return;
  const auto add_detail = [&](const std::string& text) {
    rows.push_back({"", "", "", "", "", "  " + text});
  };
  add_detail(main_reasons_of(use));
  for (const auto& [site, seconds] : use.awaited) {
    if (seconds >= use.waiting_s() / 4 && site != use.site) {
      add_detail("waits for " + label_of(site));
    }
  }
}

}  // namespace

std::string label_of(const CallSite& site) {
  const std::string place = to_string(site);
  if (site.call.empty() || place.empty()) return site.call + place;
  return fmt::format("{} {} {}{}", site.call, site.function.empty() ? "at" : "in", place,
                     site.wrapper.empty() ? "" : ", through " + site.wrapper);
}

Json site_json(const CallSite& site) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  return {{"call", or_null(site.call)},
          {"function", or_null(site.function)},
          {"file", or_null(site.file)},
          {"line", site.line > 0 ? Json(site.line) : Json()},
          {"wrapper", or_null(site.wrapper)}};
}

std::string sites_text(const Scenario& scenario, const JobResult& job, bool all) {
  constexpr std::size_t usual_sites = 6;
  if (!job.explanation || !(all || scenario.workload.is_application())) return {};
  const std::vector<SiteUse>& sites = job.explanation->sites;
  if (sites.empty()) return {};
  const std::size_t shown = all ? sites.size() : std::min(sites.size(), usual_sites);
  std::vector<TextRow> rows{{"  Calls", "Bytes", "Time", "Waiting", "Path", "Site"}};
  for (std::size_t i = 0; i < shown; ++i) {
    add_site_rows(rows, sites[i], path_share(scenario.workload, *job.explanation, sites[i]));
  }
  const auto others = static_cast<std::int64_t>(sites.size() - shown);
  return "\nCall sites, summed over the ranks, most waiting first\n" + in_columns(rows, "rrrrr") +
         (others > 0 ? fmt::format("  and {} more, which --sites lists\n", with_commas(others))
                     : "");
}

Json sites_json(const Workload& workload, const Explanation& explanation) {
  Json sites = Json::array();
  for (const SiteUse& use : explanation.sites) {
    Json& site = sites.emplace_back(site_json(use.site));
    site["calls"] = use.calls;
    site["bytes"] = use.bytes.count();
    site["time_s"] = use.time_s();
    site["waiting_s"] = use.waiting_s();
    for (const Reason reason : all_reasons) {
      site["reasons"][fmt::format("{}_s", name_of(reason))] = use.seconds_of(reason);
    }
    const std::optional<double> share = path_share(workload, explanation, use);
    site["critical_path_share"] = share ? Json(*share) : Json();
    Json& awaited = site["waits_for"] = Json::array();
    for (const auto& [peer, seconds] : use.awaited) {
      awaited.emplace_back(site_json(peer))["waiting_s"] = seconds;
    }
  }
  return sites;
}

}  // namespace tryst
