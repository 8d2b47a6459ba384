#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mapping/traffic.hpp"
#include "study/scenario.hpp"
#include "study/timeline/activity.hpp"
#include "study/timeline/timeline.hpp"

namespace tryst {

struct RecordingOptions {
  /// If empty, as many as fit, from rank 0 on, and at most `most_ranks`.
  std::vector<Rank> ranks;
  Rank most_ranks = 1 << 16;
  TimeWindow window;
  std::size_t most_events = 100'000;
  /// Also keep the activity of all ranks, the traffic and the load of every link, and explain the
  /// run however large it is.
  bool with_totals = false;
};

/// A run with what pictures are made of, whether or not it finished.
struct RecordedRun {
  Scenario scenario;
  /// Absent after a deadlock, and `deadlock` has the report.
  std::optional<RunResult> result;
  std::string deadlock;
  Timeline timeline;

  /// These three only `with_totals`.
  std::optional<Activity> activity;
  /// Without the payloads that never left, for want of a receive.
  TrafficMatrix traffic;
  std::vector<LinkLoad> links;

  Rank ranks() const { return static_cast<Rank>(scenario.placement.size()); }
};

/// With no `recording` it only simulates, at no extra cost. Throws InputError.
RecordedRun record_run(Scenario scenario, const std::optional<RecordingOptions>& recording,
                       const RunOptions& options = {});

}  // namespace tryst
