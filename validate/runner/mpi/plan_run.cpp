#include "runner/mpi/plan_run.hpp"

#include <cstdio>
#include <deque>
#include <utility>

#include "runner/mpi/case_run.hpp"
#include "runner/mpi/sites.hpp"

namespace tryst {
namespace {

void print_matches(std::size_t index, const std::vector<Match>& mine) {
  Rank rank = 0;
  for (const std::vector<Match>& matches : gather_all<Match>(mine)) {
    for (const Match& match : matches) print_record(record::Matched{index, rank, match});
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

void run_round(std::deque<CaseRun>& runs, const Sampling& sampling, int round) {
  std::vector<record::Turn> turns;
  for (CaseRun& run : runs) {
    std::vector<Time> times = take_turn(run, sampling);
    turns.push_back({turns.size(), round, std::move(times), run.is_interpreted()});
  }
  // Printing wakes the launcher, which may need one of the ranks' cores.
  for (const record::Turn& turn : turns) print_record(turn);
}

}  // namespace

void print_record(const Record& record) {
  if (rank_in(MPI_COMM_WORLD) != 0) return;
  std::puts(format_record(record).c_str());
  std::fflush(stdout);
}

void run_plan(Plan plan) {
  const std::vector<Site> sites = find_sites();
  for (const Site& site : sites) print_record(site);
  print_record(record::Cases{plan.cases.size()});

  Process process(std::move(plan), sites);
  process.clock.synchronise();
  std::deque<CaseRun> runs;
  for (const Case& item : process.plan.cases) {
    const std::vector<Match> matches = runs.emplace_back(process, item).warm_up();
    if (item.wants_matches) print_matches(runs.size() - 1, matches);
  }

  const Sampling& sampling = process.plan.sampling;
  const Time deadline = now() + sampling.budget;
  for (int round = 0; round < sampling.rounds; ++round) {
    if (round >= sampling.least_rounds && on_any_rank(now() > deadline)) break;
    process.clock.synchronise();
    run_round(runs, sampling, round);
  }
  for (CaseRun& run : runs) run.release();
  print_record(record::End{});
}

}  // namespace tryst
