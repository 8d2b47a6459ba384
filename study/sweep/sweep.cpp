#include "study/sweep/sweep.hpp"

#include <algorithm>
#include <iterator>
#include <new>
#include <numeric>
#include <set>
#include <thread>
#include <tuple>

#include <fmt/format.h>

#include "sim/files/file_guard.hpp"
#include "sim/parallel.hpp"
#include "sim/random.hpp"
#include "sim/text.hpp"
#include "study/program_runs.hpp"
#include "study/sweep/ledger.hpp"
#include "study/sweep/point_runner.hpp"
#include "study/sweep/workload_cache.hpp"

namespace tryst {
namespace {

SweepGrid grid_of(const SweepRequest& request) {
  std::vector<Variation> variations = request.variations;
  if (request.seeds) {
    if (*request.seeds < 1) throw InputError({"--seeds"}, "it must be at least 1");
    const std::uint64_t first = request.scenario.seed;
    variations.push_back({"seed", fmt::format("{}..{}", first, first + *request.seeds - 1)});
  }
  if (variations.empty()) throw InputError("nothing varies; add --vary KEY=A,B,C or --seeds N");
  return {request.scenario, variations, request.most_runs};
}

void check_manner(const SweepRequest& request, const SweepGrid& grid) {
  const auto& program = request.scenario.program;
  if (request.reruns && !program) throw InputError({"--rerun"}, "it is for a program, after --");
  if (request.reruns && !program->options().trace_folder.empty())
    throw InputError({"--rerun"}, "it keeps no trace; leave it or --save-trace out");
  if (request.charts == SweepCharts::all && grid.size() > most_charts) {
    throw InputError({"--charts"},
                     fmt::format("a page holds at most {}, and the sweep has {}",
                                 counted(static_cast<std::int64_t>(most_charts), "chart"),
                                 counted(static_cast<std::int64_t>(grid.size()), "run")));
  }
}

std::uint64_t digest_of_manner(const SweepRequest& request) {
  Digest digest;
  digest.add(request.reruns ? 1 : 0);
  const RecordingOptions& shown = request.recording;
  for (const Rank rank : shown.ranks) digest.add(rank);
  return digest.add(shown.window.from.count()).add(shown.window.until.count()).value();
}

std::size_t threads_for(const SweepRequest& request, const SweepShare& share) {
  if (request.threads && *request.threads < 1) {
    throw InputError({"--threads"}, "it must be at least 1");
  }
  if (request.reruns) return 1;
  const std::size_t fair = std::thread::hardware_concurrency() / share.on_this_node;
  return request.threads.value_or(std::clamp<std::size_t>(fair, 1, usable_cores()));
}

/// The longest runs should come first, so that no core is left alone with one at the end. Those
/// are likely to have the most ranks, and to be late in their lists.
std::vector<std::size_t> order_of_work(const SweepGrid& grid) {
  std::vector<std::size_t> points(grid.size());
  std::iota(points.rbegin(), points.rend(), 0);
  if (const SweepAxis* ranks = grid.axis("ranks")) {
    std::ranges::stable_sort(points, std::greater(),
                             [&](std::size_t point) { return to_integer(ranks->at(point)); });
  }
  return points;
}

std::string usual_journal(const std::vector<Fingerprint>& fingerprints) {
  Fingerprint whole = 0;
  for (const Fingerprint fingerprint : fingerprints) whole = mix_bits(whole + fingerprint);
  return fmt::format("sweep-{:08x}.journal", static_cast<std::uint32_t>(whole));
}

std::shared_ptr<SweepJournal> open_journal(Sweep& sweep, bool is_needed) {
  try {
    auto journal = std::make_shared<SweepJournal>(sweep.journal);
    if (!is_needed) sweep.discard_journal = [journal] { journal->remove(); };
    return journal;
  } catch (const InputError& error) {
    if (is_needed) throw;
    sweep.warnings.push_back(fmt::format("{}. To be able to resume, see --journal.", error.what()));
    sweep.journal.clear();
    return nullptr;
  }
}

class SweepWorker {
 public:
  SweepWorker(const Sweep& sweep, PointRunner& runner, SweepLedger& ledger, SweepInputs& inputs)
      : grid_(sweep.grid),
        runner_(runner),
        ledger_(ledger),
        inputs_(inputs),
        watches_others_(sweep.share.is_shared() && sweep.share.leads()) {}

  /// Tells whether this call made the run, and it gave a time.
  bool run(std::size_t point) {
    try {
      look_around(point);
      const SweepRun run = attempt(point);
      ledger_.enter(point, run, true);
      return run.is_done();
    } catch (const FinishedElsewhere&) {
      return false;
    } catch (const std::bad_alloc&) {
      ledger_.enter(point, {.status = RunStatus::failed, .text = "out of memory"}, false);
      return false;
    }
  }

 private:
  struct FinishedElsewhere : std::exception {};

  void look_around(std::size_t point) {
    if (watches_others_) ledger_.read_journal_if_due();
    ledger_.tell_progress();
    if (ledger_.has(point)) throw FinishedElsewhere();
  }

  SweepRun attempt(std::size_t point) {
    SweepRun run;
    FileDigests files = inputs_.files_read_by(grid_.workload_at(point), [&] {
      run = runner_.outcome_at(point, [&](const RunProgress&) { look_around(point); });
    });
    check_claims();
    run.files = std::move(files);
    return run;
  }

  const SweepGrid& grid_;
  PointRunner& runner_;
  SweepLedger& ledger_;
  SweepInputs& inputs_;
  bool watches_others_;
};

/// The leader never waits. After its own runs it takes the others', from the end that they reach
/// last, so the sweep ends even if they die or cannot see the journal.
std::vector<std::size_t> work_for(const Sweep& sweep) {
  const std::vector<std::size_t> order = order_of_work(sweep.grid);
  std::vector<std::size_t> own;
  std::vector<std::size_t> others;
  for (std::size_t place = 0; place < order.size(); ++place) {
    (sweep.share.owns(place) ? own : others).push_back(order[place]);
  }
  if (!sweep.share.leads()) return own;
  // The leaders of a job array start at different runs.
  const auto skipped =
      static_cast<std::ptrdiff_t>(sweep.share.index * others.size() / sweep.share.count);
  std::ranges::rotate_copy(others.rbegin(), others.rbegin() + skipped, others.rend(),
                           std::back_inserter(own));
  return own;
}

/// A program's run is replayed at other points, so which point runs it must not be left to the
/// threads: it is the first of its shape and arguments that finishes.
void run_programs(const SweepGrid& grid, std::vector<std::size_t> work, SweepWorker& worker,
                  bool reruns) {
  std::ranges::sort(work);
  std::set<std::tuple<std::string, std::size_t, std::size_t>> kept;
  for (const std::size_t point : work) {
    const auto index_on = [&](const char* key) {
      return grid.axis(key) ? grid.axis(key)->index_at(point) : 0;
    };
    const std::tuple shape{grid.workload_at(point), index_on("ranks"), index_on("ppn")};
    if (!kept.contains(shape) && worker.run(point) && !reruns) kept.insert(shape);
  }
}

bool all_fail_alike(const std::vector<SweepRun>& runs) {
  return !runs.empty() && std::ranges::all_of(runs, [&](const SweepRun& run) {
    return run.status == RunStatus::failed && run.text == runs.front().text;
  });
}

}  // namespace

Sweep run_sweep(const SweepRequest& request, const SweepCallbacks& callbacks) {
  Sweep sweep{.grid = grid_of(request),
              .share = request.share ? *request.share : share_from_environment(),
              .charts = request.charts,
              .discard_journal = [] {}};
  check_manner(request, sweep.grid);
  const std::size_t threads = threads_for(request, sweep.share);
  WorkloadCache workloads;
  SweepInputs inputs(sweep.grid, workloads, digest_of_manner(request));
  sweep.journal = request.journal.empty() ? usual_journal(inputs.fingerprints()) : request.journal;
  const bool is_silent = sweep.share.role == SweepShare::Role::helper;
  const bool needs_journal = sweep.share.is_shared() || !request.journal.empty();
  SweepLedger ledger(inputs, open_journal(sweep, needs_journal), needs_journal,
                     request.charts == SweepCharts::all,
                     is_silent ? nullptr : callbacks.on_progress);

  PointRunner runner(request, sweep.grid, callbacks, workloads);
  SweepWorker worker(sweep, runner, ledger, inputs);
  const auto run_all = [&](const std::vector<std::size_t>& work) {
    for_each_in_parallel(work.size(), [&](std::size_t i) { worker.run(work[i]); }, threads);
  };
  if (request.scenario.program) run_programs(sweep.grid, work_for(sweep), worker, request.reruns);
  run_all(work_for(sweep));
  if (is_silent) return sweep;

  ledger.read_journal();
  run_all(ledger.points_to_retry());
  if (!ledger.journal_failure().empty()) sweep.warnings.push_back(ledger.journal_failure() + ".");
  sweep.progress = ledger.progress();
  sweep.runs = ledger.take_runs();
  if (all_fail_alike(sweep.runs)) {
    sweep.discard_journal();
    if (runner.has_seen_a_crash()) throw RealRunError(sweep.runs.front().text);
    throw InputError(sweep.runs.front().text);
  }
  return sweep;
}

void check_some_finished(const Sweep& sweep) {
  if (sweep.runs.empty() || std::ranges::any_of(sweep.runs, &SweepRun::is_done)) return;
  const auto deadlock = std::ranges::find(sweep.runs, RunStatus::deadlock, &SweepRun::status);
  if (deadlock == sweep.runs.end()) throw InputError("no run of the sweep finished");
  throw DeadlockError("no run of the sweep finished\n" + deadlock->text);
}

std::vector<SeedGroup> groups_over_seeds(const Sweep& sweep) {
  const SweepAxis* seeds = sweep.grid.axis("seed");
  const auto is_tied = [&](const SweepAxis& axis) {
    return axis.follows && axis.stride == seeds->stride && axis.values.size() > 1;
  };
  if (!seeds || std::ranges::any_of(sweep.grid.axes(), is_tied)) return {};

  std::vector<SeedGroup> groups;
  for (std::size_t first = 0; first < sweep.runs.size(); ++first) {
    if (seeds->index_at(first) != 0) continue;
    SeedGroup& group = groups.emplace_back();
    std::vector<double> times;
    for (std::size_t i = 0; i < seeds->values.size(); ++i) {
      const SweepRun& run = sweep.runs[group.points.emplace_back(first + i * seeds->stride)];
      if (run.is_done()) times.push_back(run.time.seconds());
    }
    group.finished = times.size();
    if (!times.empty()) group.seconds = mean_interval(times);
  }
  return groups;
}

}  // namespace tryst
