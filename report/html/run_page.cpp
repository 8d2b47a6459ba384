#include "report/html/run_page.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <map>

#include <fmt/format.h>

#include "report/html/page.hpp"
#include "report/html/run_data.hpp"
#include "report/html/run_names.hpp"
#include "report/pictures/markup.hpp"
#include "report/pictures/packet_terms.hpp"
#include "report/pictures/palette.hpp"
#include "report/run/explanation.hpp"
#include "report/run/run_report.hpp"
#include "report/run/site_report.hpp"

namespace tryst {
namespace {

constexpr Rank most_matrix_cells_across = 128;

Json reasons_data() {
  RecordTable table{"name", "label", "colour", "meaning", "isWaiting"};
  for (const Reason reason : all_reasons) {
    table.add(name_of(reason), label_of(reason), style_of(reason).colour, style_of(reason).meaning,
              is_waiting(reason));
  }
  return std::move(table).finish();
}

Json packet_terms_data() {
  RecordTable table{"name", "inFull", "meaning"};
  for (const auto& [name, in_full, meaning] : packet_terms) table.add(name, in_full, meaning);
  return std::move(table).finish();
}

/// `value_in` of each row, weighted by the row's ranks, to four decimals.
double mean_over_ranks(const Activity& activity, Rank ranks, auto value_in) {
  double sum = 0;
  for (std::size_t row = 0; row < activity.rows(); ++row)
    sum += value_in(row) * activity.ranks_in(row);
  return std::round(1e4 * sum / ranks) / 1e4;
}

Json activity_data(const Activity& activity, Rank ranks) {
  constexpr double steps = 50;
  std::vector<std::string> rows(activity.rows());
  Json means = Json::array();
  Json depths = Json::array();
  for (std::size_t column = 0; column < activity.columns(); ++column) {
    Json& shares = means.emplace_back();
    for (const Reason reason : all_reasons) {
      const auto share_in = [&](std::size_t row) { return activity.share(row, column, reason); };
      shares.push_back(mean_over_ranks(activity, ranks, share_in));
      for (std::size_t row = 0; row < rows.size(); ++row) {
        rows[row] += static_cast<char>('A' + std::lround(steps * std::min(1.0, share_in(row))));
      }
    }
    Json& both = depths.emplace_back();
    for (const Timeline::Queue queue : {Timeline::Queue::posted, Timeline::Queue::unexpected}) {
      both.push_back(mean_over_ranks(
          activity, ranks, [&](std::size_t row) { return activity.depth(row, column, queue); }));
    }
  }
  return {{"ranksPerRow", activity.ranks_per_row()},
          {"columnWidth", activity.column_width().count()},
          {"rows", rows},
          {"means", means},
          {"depths", depths}};
}

Json matrix_data(const TrafficMatrix& traffic) {
  const Rank per_cell = (traffic.ranks + most_matrix_cells_across - 1) / most_matrix_cells_across;
  std::map<std::pair<Rank, Rank>, Bytes> cells;
  for (const auto& [source, destination, bytes] : traffic.entries) {
    cells[{source / per_cell, destination / per_cell}] += bytes;
  }
  RecordTable table{"row", "column", "bytes"};
  for (const auto& [cell, bytes] : cells) table.add(cell.first, cell.second, bytes.count());
  return {{"ranksPerCell", per_cell}, {"cells", std::move(table).finish()}};
}

/// What each line stands for, if that is a call site.
Json site_labels(const Workload& workload) {
  if (!workload.sites) return {};
  Json labels = Json::array();
  for (std::uint32_t line = 0; line <= workload.sites->size(); ++line) {
    labels.push_back(label_of(workload.source().site(line)));
  }
  return labels;
}

Time end_of(const RecordedRun& run) {
  if (!run.result) return run.timeline.end;
  const JobResult& job = run.result->job;
  return job.region ? job.region->run_time : job.time;
}

Json run_data(const RecordedRun& run, const std::string& label, std::size_t runs) {
  Json data{{"label", label},
            {"file", std::filesystem::path(run.scenario.workload.file).filename().string()},
            {"linesRepeat", run.scenario.workload.lines_repeat},
            {"ranks", run.ranks()},
            {"end", end_of(run).count()},
            {"report", run.result ? run_fields(run.scenario, *run.result, {}) : Json()},
            {"deadlock", run.deadlock}};
  data["siteLabels"] = site_labels(run.scenario.workload);
  data["reasons"] = reasons_data();
  data["packetTerms"] = packet_terms_data();
  data["timeline"] = timeline_data(run, runs);
  data["activity"] = activity_data(*run.activity, run.ranks());
  data["matrix"] = matrix_data(run.traffic);
  data["fabric"] = fabric_data(run, runs);
  return data;
}

}  // namespace

std::string run_page(std::span<const RecordedRun> runs, const std::string& versus) {
  const RunNames names = name_runs(runs, versus);
  Json content;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    content["runs"].push_back(
        run_data(runs[i], names.own.empty() ? "" : names.own[i], runs.size()));
  }

  const Scenario& scenario = runs.front().scenario;
  return html_document({.kind = "run",
                        .title = scenario.request.workload + " on " + scenario.machine.name,
                        .subtitle = names.common,
                        .content = compact_json(content)});
}

}  // namespace tryst
