#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "report/run/run_report.hpp"
#include "study/timeline/recorded_run.hpp"

// What `tryst run` makes of one recorded run, or of two that are compared.
namespace tryst {

struct PictureRequest {
  bool diagram = false;
  /// Files to write; empty if not wanted.
  std::string svg;
  std::string perfetto;
  std::string html;
  std::vector<Rank> ranks;
  TimeWindow window;
  /// The options by which a second run differs, as the user wrote them.
  std::string versus;

  bool wants_any() const { return diagram || !svg.empty() || !perfetto.empty() || !html.empty(); }
};

/// What must be recorded for these pictures, and for `chart_svg` if wanted. Throws InputError.
std::optional<RecordingOptions> plan_recording(const PictureRequest& request,
                                               bool wants_chart = false);

/// The runs' message sequence charts, side by side.
std::string chart_svg(const PictureRequest& request, std::span<const RecordedRun> runs);

/// Writes the files, and gives warnings about what they leave out.
std::vector<std::string> write_pictures(const PictureRequest& request,
                                        std::span<const RecordedRun> runs);

std::string diagrams_text(const PictureRequest& request, std::span<const RecordedRun> runs);

/// The report of each run that finished, and how the second compares.
std::string runs_text(const PictureRequest& request, std::span<const RecordedRun> runs,
                      const RunDetails& details);
/// The first run's fields, with the second's in `versus`. Empty unless all finished.
std::string runs_json(std::span<const RecordedRun> runs, const RunDetails& details);

/// Throws the DeadlockError of the first run that did not finish, if any.
void throw_if_deadlocked(const PictureRequest& request, std::span<const RecordedRun> runs);

}  // namespace tryst
