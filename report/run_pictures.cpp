#include "report/run_pictures.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/html/run_page.hpp"
#include "report/pictures/perfetto.hpp"
#include "report/pictures/sequence.hpp"
#include "sim/error.hpp"
#include "sim/files/files.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

/// Some hundred megabytes of JSON, which is about what Perfetto's viewer opens with ease.
constexpr std::size_t most_traced_events = 1'000'000;

/// "halo on torus: 1.2 ms", or for a second run "with --map random: 3.4 ms".
std::string picture_title(const PictureRequest& request, std::span<const RecordedRun> runs,
                          const RecordedRun& run) {
  const auto file_name = [](const std::string& path) {
    return std::filesystem::path(path).filename().string();
  };
  const std::string subject =
      &run == runs.data() ? fmt::format("{} on {}", file_name(run.scenario.request.workload),
                                        file_name(run.scenario.machine.name))
                          : "with " + request.versus;
  return subject + ": " + (run.result ? to_string(run.result->job.time) : "deadlock");
}

std::string versus_verdict(const PictureRequest& request, Time first, Time second) {
  const double ratio = std::max(first, second).seconds() / std::min(first, second).seconds();
  const std::string change =
      first == second ? "no change"
                      : fmt::format("{:.3g} times as {}", ratio, second < first ? "fast" : "long");
  return fmt::format("\nWith {}: {} against {}, {}\n", request.versus, to_string(second),
                     to_string(first), change);
}

}  // namespace

std::optional<RecordingOptions> plan_recording(const PictureRequest& request, bool wants_chart) {
  const bool wants_any = wants_chart || request.wants_any();
  const bool has_choice =
      !request.ranks.empty() || request.window.from > Time() || request.window.until < Time::max();
  if (has_choice && !wants_any) {
    throw InputError("--show-ranks and --window need --diagram, --svg, --perfetto or --html");
  }
  if (!wants_any) return std::nullopt;

  RecordingOptions options{
      .ranks = request.ranks, .window = request.window, .with_totals = !request.html.empty()};
  if (!request.perfetto.empty()) options.most_events = most_traced_events;
  if (request.perfetto.empty() && request.html.empty()) options.most_ranks = Sequence::most_ranks;
  return options;
}

std::string chart_svg(const PictureRequest& request, std::span<const RecordedRun> runs) {
  std::vector<TitledSequence> charts;
  for (const RecordedRun& run : runs) {
    charts.push_back({picture_title(request, runs, run), sequence_of(run)});
  }
  return sequence_svg(charts);
}

std::vector<std::string> write_pictures(const PictureRequest& request,
                                        std::span<const RecordedRun> runs) {
  std::vector<std::string> warnings;
  for (const RecordedRun& run : runs) {
    const Timeline& timeline = run.timeline;
    if (timeline.window.from > timeline.end) {
      warnings.push_back(fmt::format("--window starts after the run's last event, at {}",
                                     to_string(timeline.end)));
    }
    const bool lacks_ranks = !timeline.ranks_are_chosen && std::ssize(timeline.ranks) < run.ranks();
    if (!request.perfetto.empty() && (timeline.is_thinned || lacks_ranks)) {
      warnings.push_back(fmt::format(
          "{}: the run is too large for one trace, which has {}; choose with --show-ranks and "
          "--window",
          request.perfetto, timeline.describe_extent(run.ranks())));
    }
  }

  if (!request.svg.empty()) write_atomically(request.svg, chart_svg(request, runs));
  if (!request.perfetto.empty()) write_atomically(request.perfetto, perfetto_trace(runs));
  if (!request.html.empty()) write_atomically(request.html, run_page(runs, request.versus));
  return warnings;
}

std::string diagrams_text(const PictureRequest& request, std::span<const RecordedRun> runs) {
  std::string text;
  for (const RecordedRun& run : runs) {
    if (runs.size() > 1) text += picture_title(request, runs, run) + "\n\n";
    text += sequence_text(sequence_of(run)) + "\n";
  }
  return text;
}

std::string runs_text(const PictureRequest& request, std::span<const RecordedRun> runs,
                      const RunDetails& details) {
  std::string text;
  for (const RecordedRun& run : runs) {
    if (!run.result) continue;
    if (&run != runs.data())
      text += fmt::format("{}With {}:\n", text.empty() ? "" : "\n", request.versus);
    text += run_text(run.scenario, *run.result, details);
  }
  if (runs.size() > 1 && runs.front().result && runs.back().result) {
    text += versus_verdict(request, runs.front().result->job.time, runs.back().result->job.time);
  }
  return text;
}

std::string runs_json(std::span<const RecordedRun> runs, const RunDetails& details) {
  if (!runs.front().result || !runs.back().result) return "";
  Json fields = run_fields(runs.front().scenario, *runs.front().result, details);
  if (runs.size() > 1) {
    fields["versus"] = run_fields(runs.back().scenario, *runs.back().result, details);
  }
  return json_document(fields);
}

void throw_if_deadlocked(const PictureRequest& request, std::span<const RecordedRun> runs) {
  for (const RecordedRun& run : runs) {
    if (run.result) continue;
    throw DeadlockError(&run == runs.data() ? run.deadlock
                                            : "with " + request.versus + ": " + run.deadlock);
  }
}

}  // namespace tryst
