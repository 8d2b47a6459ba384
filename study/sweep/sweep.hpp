#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "study/sweep/grid.hpp"
#include "study/sweep/interval.hpp"
#include "study/sweep/share.hpp"
#include "study/sweep/sweep_run.hpp"
#include "study/timeline/recorded_run.hpp"

namespace tryst {

/// Which runs are drawn. `automatic` draws those of a small sweep that have few ranks, and makes no
/// run of the journal again for it.
enum class SweepCharts : std::uint8_t { none, automatic, all };

inline constexpr auto sweep_charts_names = std::to_array<std::string_view>({"none", "auto", "all"});
inline constexpr std::size_t most_charts_by_default = 250;
inline constexpr std::size_t most_charts = 1000;

struct SweepRequest {
  ScenarioRequest scenario;
  std::vector<Variation> variations;
  /// So many seeds in a row, from the scenario's, as a last variation.
  std::optional<std::int64_t> seeds;
  std::int64_t most_runs = 100'000;
  /// Unless given, this process's part of the cores.
  std::optional<std::int64_t> threads;
  /// Unless given, a folder in the current one that is named after the sweep. That one is removed
  /// by `Sweep::discard_journal`, if the sweep was not shared.
  std::string journal;
  /// Unless given, what the environment says.
  std::optional<SweepShare> share;
  /// A program is run at every point, and never replayed.
  bool reruns = false;
  SweepCharts charts = SweepCharts::none;
  /// What the charts show.
  RecordingOptions recording;
};

struct SweepProgress {
  std::size_t finished = 0;
  std::size_t runs = 0;
  /// Of those finished, how many were in the journal at the start, and how many gave no time.
  std::size_t resumed = 0;
  std::size_t failed = 0;
};

struct SweepCallbacks {
  /// What to keep of a finished run. Called from any thread.
  std::function<std::string(const Scenario&, const RunResult&)> record;
  /// The chart of a run that has finished or deadlocked: not empty, and with no control characters.
  /// Called from any thread, if the request asks for charts.
  std::function<std::string(const RecordedRun&)> draw;
  /// If set, called often, by one thread at a time.
  std::function<void(const SweepProgress&)> on_progress;
};

struct Sweep {
  SweepGrid grid;
  /// By point. Empty if it falls to another process to report.
  std::vector<SweepRun> runs;
  SweepProgress progress;
  SweepShare share;
  /// As requested.
  SweepCharts charts = SweepCharts::none;
  /// Empty if none could be kept, as a warning then says.
  std::string journal;
  std::vector<std::string> warnings;
  /// To be called once the results are safe. It leaves a journal that is still of use.
  std::function<void()> discard_journal;
};

/// A point that fails is a run with that status. Throws InputError if the sweep itself is wrong, or
/// if all its points fail alike.
Sweep run_sweep(const SweepRequest& request, const SweepCallbacks& callbacks);

/// Throws DeadlockError or InputError if the sweep has runs, and none gave a time.
void check_some_finished(const Sweep& sweep);

/// The points that differ only in their seed.
struct SeedGroup {
  std::vector<std::size_t> points;
  std::size_t finished = 0;
  /// Of those that finished, if any did.
  std::optional<MeanInterval> seconds;
};

/// In the order of their first points. Empty unless the seed varies on its own.
std::vector<SeedGroup> groups_over_seeds(const Sweep& sweep);

}  // namespace tryst
