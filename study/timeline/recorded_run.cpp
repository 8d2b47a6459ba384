#include "study/timeline/recorded_run.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"
#include "study/timeline/recorder.hpp"

namespace tryst {
namespace {

Timeline blank_timeline(const RecordingOptions& recording, Rank ranks) {
  Timeline timeline{.ranks = recording.ranks,
                    .ranks_are_chosen = !recording.ranks.empty(),
                    .window = recording.window};
  if (!timeline.ranks_are_chosen) {
    timeline.ranks.resize(std::min(ranks, recording.most_ranks));
    std::iota(timeline.ranks.begin(), timeline.ranks.end(), 0);
  } else if (timeline.ranks.back() >= ranks) {
    throw InputError({"--show-ranks"}, fmt::format("there is no rank {}: the run has {}",
                                                   timeline.ranks.back(), counted(ranks, "rank")));
  }
  return timeline;
}

void simulate_into(RecordedRun& run, const RunOptions& options) try {
  run.result = simulate(run.scenario, options);
} catch (const DeadlockError& error) {
  run.deadlock = error.what();
}

void record_into(RecordedRun& run, const RecordingOptions& recording, RunOptions options) {
  const std::size_t links_reported = options.links_reported;
  TrafficCounter traffic;
  if (recording.with_totals) {
    run.activity.emplace(run.ranks());
    options.links_reported = std::numeric_limits<std::size_t>::max();
    options.job.explain = true;
  }
  TimelineRecorder recorder(run.ranks(), blank_timeline(recording, run.ranks()),
                            recording.most_events, run.activity ? &*run.activity : nullptr,
                            recording.with_totals ? &traffic : nullptr);
  options.job.observer = &recorder;
  simulate_into(run, options);

  run.timeline = std::move(recorder).finish();
  run.traffic = std::move(traffic).finish(run.ranks());
  std::erase_if(run.traffic.entries, [](const auto& entry) { return entry.bytes == 0_B; });
  if (!run.result) return;
  run.links = run.result->busiest_links;
  run.result->busiest_links.resize(std::min(links_reported, run.links.size()));
}

}  // namespace

RecordedRun record_run(Scenario scenario, const std::optional<RecordingOptions>& recording,
                       const RunOptions& options) {
  RecordedRun run{.scenario = std::move(scenario)};
  if (recording) {
    record_into(run, *recording, options);
  } else {
    simulate_into(run, options);
  }
  return run;
}

}  // namespace tryst
