#include "report/html/sweep_page.hpp"

#include <array>
#include <filesystem>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "report/html/page.hpp"
#include "report/pictures/markup.hpp"
#include "report/pictures/palette.hpp"
#include "report/pictures/sequence.hpp"
#include "report/run/explanation.hpp"
#include "report/run/run_report.hpp"
#include "report/what_if/sweep_notes.hpp"
#include "report/what_if/sweep_report.hpp"
#include "sim/text.hpp"
#include "study/summary.hpp"

namespace tryst {
namespace {

constexpr std::size_t most_chart_bytes = 100'000;

Json bar_of(const std::string& label, const TimeByReason& reasons) {
  Json seconds = Json::array();
  for (const Reason reason : all_reasons) seconds.push_back(reasons[reason].seconds());
  return {{"label", label}, {"seconds", seconds}};
}

Json bars_of(const JobResult& job, const std::vector<Rank>& shown) {
  Json bars = Json::array();
  if (shown.size() < job.ranks.size())
    bars.push_back(bar_of("the mean of all ranks", mean_reasons(job.ranks)));
  for (const Rank rank : shown)
    bars.push_back(bar_of(fmt::format("rank {}", rank), job.ranks[rank].reasons));
  return bars;
}

Json stuck_lines(const RecordedRun& run) {
  Json lines = Json::array();
  for (const Timeline::Call& call : run.timeline.calls) {
    if (!call.is_stuck) continue;
    const CallSite site = run.scenario.workload.source().site(call.line);
    lines.push_back({{"rank", call.actor.rank},
                     {"file", std::filesystem::path(site.file).filename().string()},
                     {"line", site.line}});
  }
  return lines;
}

Json reason_styles() {
  Json styles = Json::array();
  for (const Reason reason : all_reasons) {
    styles.push_back({{"label", label_of(reason)},
                      {"colour", style_of(reason).colour},
                      {"meaning", style_of(reason).meaning}});
  }
  return styles;
}

/// A sweep may have very many runs, so each keeps only what the page shows.
void cut_down_runs(Json& fields, const Sweep& sweep) {
  const SweepNotes notes = notes_on(sweep);
  Json charts = Json::array();
  std::map<std::string_view, std::size_t> chart_places;
  for (std::size_t point = 0; point < sweep.runs.size(); ++point) {
    Json& run = fields["runs"][point];
    Json kept;
    for (const char* key : {"settings", "status", "time_s", "error"}) {
      if (run.contains(key)) kept[key] = run[key];
    }
    if (!notes.of_run[point].empty()) kept["notes"] = notes.of_run[point];
    const std::string& chart = sweep.runs[point].chart;
    if (!chart.empty() && sweep.charts != SweepCharts::none && charts.size() < most_charts) {
      const auto [entry, is_new] = chart_places.try_emplace(chart, charts.size());
      if (is_new) charts.push_back(Json::parse(chart));
      kept["chart"] = entry->second;
    }
    run = std::move(kept);
  }
  fields["charts"] = std::move(charts);
  Json& texts = fields["notes"] = Json::array();
  for (const auto& [text, fallback, tells_runs_apart] : notes.all)
    texts.push_back({{"text", text}, {"fallback", fallback}, {"isGeneral", !tells_runs_apart}});
}

std::string why_charts_lack(const Sweep& sweep) {
  if (sweep.charts != SweepCharts::automatic) return "";
  if (sweep.runs.size() > most_charts_by_default) {
    return fmt::format(
        "A sweep of more than {} runs has sequence charts only with --charts all, up to {} runs.",
        most_charts_by_default, with_commas(static_cast<std::int64_t>(most_charts)));
  }
  return "A run with very many ranks, or one that the journal had, has its sequence chart only "
         "with --charts all.";
}

}  // namespace

std::string sweep_chart(const RecordedRun& run) {
  const std::string title =
      fmt::format("{} on {}", counted(run.ranks(), "rank"),
                  std::filesystem::path(run.scenario.machine.name).filename().string());
  const std::array charts{TitledSequence{title, sequence_of(run)}};
  Json fields{{"stuck", stuck_lines(run)}};
  if (run.result) {
    fields["bars"] = bars_of(run.result->job, charts.front().sequence.ranks);
    fields["report"] = run_text(run.scenario, *run.result, {});
  }
  if (std::string svg = sequence_svg(charts); svg.size() <= most_chart_bytes) {
    fields["svg"] = std::move(svg);
  } else {
    fields["omission"] = fmt::format(
        "The chart is left out, since it takes more than {} kB. Choose less with --show-ranks and "
        "--window.",
        most_chart_bytes / 1000);
  }
  return compact_json(fields);
}

std::string sweep_page(const Sweep& sweep) {
  Json fields = sweep_fields(sweep);
  cut_down_runs(fields, sweep);
  fields["reasons"] = reason_styles();
  fields["whyChartsLack"] = why_charts_lack(sweep);

  const SweepGrid& grid = sweep.grid;
  std::vector<std::string> keys;
  for (const SweepAxis& axis : grid.axes()) keys.push_back(axis.key);
  std::string title = "Sweep";
  if (!grid.axis("workload")) title += " of " + grid.base().workload;
  if (!grid.axis("machine")) title += " on " + grid.base().machine.name;
  std::string subtitle = fmt::format("over {}", fmt::join(keys, ", "));
  if (const auto fixed = grid.fixed_options(); !fixed.empty())
    subtitle += fmt::format(" · all with {}", fmt::join(fixed, " "));
  return html_document(
      {.kind = "sweep", .title = title, .subtitle = subtitle, .content = compact_json(fields)});
}

}  // namespace tryst
