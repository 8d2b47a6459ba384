#include "runner/mpi/plan_run.hpp"

#include <algorithm>
#include <cstdio>
#include <deque>
#include <utility>

#include "runner/mpi/case_run.hpp"
#include "runner/stability.hpp"

namespace tryst {
namespace {

/// Reports a `Kind` of record for each item of each rank.
template <class Kind, class Item>
void report_for_all_ranks(std::size_t index, const std::vector<Item>& mine,
                          const RecordSink& sink) {
  Rank rank = 0;
  for (const std::vector<Item>& items : gather_all<Item>(mine)) {
    for (const Item& item : items) sink(Kind{index, rank, item});
    ++rank;
  }
}

/// The first run of a turn refills the caches that other cases have used. It counts only if it is
/// too long for that to matter.
std::vector<Time> take_turn(CaseRun& run, const Sampling& sampling) {
  std::vector<Time> times;
  Time spent;
  for (bool is_first = true;
       times.empty() || (std::ssize(times) < sampling.repetitions && spent < sampling.turn);
       is_first = false) {
    const std::optional<Time> time = run.run();
    if (!time) continue;
    spent += *time;
    if (!is_first || *time > 4 * sampling.turn) times.push_back(*time);
  }
  return times;
}

/// Adds a time to each case's `history`, which is the same on every rank.
void run_round(std::deque<CaseRun>& runs, const Sampling& sampling, int round,
               std::vector<std::vector<Time>>& history, const RecordSink& sink) {
  std::vector<record::Turn> turns;
  for (CaseRun& run : runs) {
    std::vector<Time> times = take_turn(run, sampling);
    history[turns.size()].push_back(times.back());
    turns.push_back({turns.size(), round, std::move(times), run.is_interpreted()});
  }
  // Printing wakes the launcher, which may need one of the ranks' cores.
  for (const record::Turn& turn : turns) sink(turn);
}

void report_detours(const Process& process, const RecordSink& sink) {
  const DetourProbe& probe = *process.plan.detour_probe;
  process.clock.start_together();
  Time offset;
  for (const std::vector<Detour>& detours : gather_all<Detour>(measure_detours(probe))) {
    for (const Detour& detour : detours) sink(Detour{offset + detour.start, detour.duration});
    offset += probe.span;
  }
}

}  // namespace

void print_text(const std::string& text) {
  if (rank_in(MPI_COMM_WORLD) != 0) return;
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

void print_record(const Record& record) {
  if (rank_in(MPI_COMM_WORLD) == 0) print_text(format_record(record) + "\n");
}

void run_plan(Plan plan, std::span<const Site> sites, const RecordSink& sink) {
  for (const Site& site : sites) sink(site);
  sink(record::Cases{plan.cases.size()});

  Process process(std::move(plan), sites);
  process.clock.synchronise();
  if (process.plan.detour_probe) report_detours(process, sink);
  std::deque<CaseRun> runs;
  for (const Case& item : process.plan.cases) {
    const std::vector<ReceivedMessage> matches = runs.emplace_back(process, item).warm_up();
    if (item.wants_matches) report_for_all_ranks<record::Matched>(runs.size() - 1, matches, sink);
    if (process.plan.wants_returns) {
      report_for_all_ranks<record::Returned>(runs.size() - 1, runs.back().typical_returns(), sink);
    }
  }

  const Sampling& sampling = process.plan.sampling;
  const Time deadline = now() + sampling.budget;
  std::vector<std::vector<Time>> history(runs.size());
  const auto is_known = [&](const auto& times) { return is_stable(times, sampling.precision); };
  for (int round = 0; round < sampling.rounds && !std::ranges::all_of(history, is_known); ++round) {
    if (round >= sampling.least_rounds && on_any_rank(now() > deadline)) break;
    process.clock.synchronise();
    run_round(runs, sampling, round, history, sink);
  }
  for (CaseRun& run : runs) run.release();
  sink(record::End{});
}

}  // namespace tryst
