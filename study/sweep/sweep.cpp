#include "study/sweep/sweep.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <new>
#include <numeric>
#include <thread>

#include <fmt/core.h>

#include "sim/files/file_guard.hpp"
#include "sim/parallel.hpp"
#include "sim/random.hpp"
#include "sim/text.hpp"
#include "study/program_runs.hpp"
#include "study/sweep/ledger.hpp"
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
  ScenarioRequest base = request.scenario;
  if (base.program && std::ranges::count(variations, "ranks", &Variation::key) > 0) {
    ProgramRuns::Options options = base.program->options();
    options.varies_ranks = true;
    base.program = std::make_shared<ProgramRuns>(options);
  }
  return {base, variations, request.most_runs};
}

std::size_t threads_for(const SweepRequest& request, const SweepShare& share) {
  if (request.threads && *request.threads < 1) {
    throw InputError({"--threads"}, "it must be at least 1");
  }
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
  SweepWorker(const Sweep& sweep, const SweepCallbacks& callbacks, SweepLedger& ledger,
              SweepInputs& inputs, WorkloadCache& workloads)
      : grid_(sweep.grid),
        callbacks_(callbacks),
        ledger_(ledger),
        inputs_(inputs),
        workloads_(workloads),
        watches_others_(sweep.share.is_shared() && sweep.share.leads()) {}

  void run(std::size_t point) {
    try {
      look_around(point);
      ledger_.enter(point, attempt(point), true);
    } catch (const FinishedElsewhere&) {
      return;
    } catch (const std::bad_alloc&) {
      ledger_.enter(point, {.status = RunStatus::failed, .text = "out of memory"}, false);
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
    const SweepAxis* workloads = grid_.axis("workload");
    SweepRun run;
    FileDigests files = inputs_.files_read_by(
        workloads ? workloads->at(point) : grid_.base().workload, [&] { run = outcome_at(point); });
    check_claims();
    run.files = std::move(files);
    return run;
  }

  SweepRun outcome_at(std::size_t point) try {
    const ScenarioRequest request = grid_.request_at(point);
    const Scenario scenario = prepare(request, [&] { return workloads_.load(request); });
    RunOptions options{.on_progress = [&](const RunProgress&) { look_around(point); }};
    options.job.explain = is_quick_to_explain(scenario);
    const RunResult result = simulate(scenario, options);
    return {RunStatus::done, result.job.time, callbacks_.record(scenario, result)};
  } catch (const DeadlockError& error) {
    return {.status = RunStatus::deadlock, .text = error.what()};
  } catch (const InputError& error) {
    return {.status = RunStatus::failed, .text = error.what()};
  } catch (const std::filesystem::filesystem_error& error) {
    return {.status = RunStatus::failed, .text = error.what()};
  }

  const SweepGrid& grid_;
  const SweepCallbacks& callbacks_;
  SweepLedger& ledger_;
  SweepInputs& inputs_;
  WorkloadCache& workloads_;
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
/// threads.
std::vector<std::size_t> first_of_each_shape(const SweepGrid& grid,
                                             const std::vector<std::size_t>& work) {
  std::map<std::array<std::size_t, 2>, std::size_t> firsts;
  for (const std::size_t point : work) {
    const auto index_on = [&](const char* key) {
      return grid.axis(key) ? grid.axis(key)->index_at(point) : 0;
    };
    std::size_t& first =
        firsts.try_emplace({index_on("ranks"), index_on("ppn")}, point).first->second;
    first = std::min(first, point);
  }
  std::vector<std::size_t> points;
  points.reserve(firsts.size());
  for (const auto& [shape, point] : firsts) points.push_back(point);
  return points;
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
              .discard_journal = [] {}};
  const std::size_t threads = threads_for(request, sweep.share);
  WorkloadCache workloads;
  SweepInputs inputs(sweep.grid, workloads);
  sweep.journal = request.journal.empty() ? usual_journal(inputs.fingerprints()) : request.journal;
  const bool is_silent = sweep.share.role == SweepShare::Role::helper;
  const bool needs_journal = sweep.share.is_shared() || !request.journal.empty();
  SweepLedger ledger(inputs, open_journal(sweep, needs_journal), needs_journal,
                     is_silent ? nullptr : callbacks.on_progress);

  SweepWorker worker(sweep, callbacks, ledger, inputs, workloads);
  const auto run_all = [&](const std::vector<std::size_t>& work) {
    for_each_in_parallel(work.size(), [&](std::size_t i) { worker.run(work[i]); }, threads);
  };
  if (request.scenario.program) {
    for (const std::size_t point : first_of_each_shape(sweep.grid, work_for(sweep)))
      worker.run(point);
  }
  run_all(work_for(sweep));
  if (is_silent) return sweep;

  ledger.read_journal();
  run_all(ledger.points_to_retry());
  if (!ledger.journal_failure().empty()) sweep.warnings.push_back(ledger.journal_failure() + ".");
  sweep.progress = ledger.progress();
  sweep.runs = ledger.take_runs();
  if (all_fail_alike(sweep.runs)) {
    sweep.discard_journal();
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
