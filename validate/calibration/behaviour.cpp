#include "validate/calibration/behaviour.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "runner/probes/launches.hpp"
#include "validate/cases/timing.hpp"

namespace tryst {
namespace {

Findings thread_findings(const Timing& work, Time pause) {
  const auto slowdown = [&](Time time) {
    return fmt::format("{:.2f}", std::max(1.0, time.seconds() / pause.seconds()));
  };
  return {{{"mpi.progress", "thread"}, {"mpi.thread_slowdown", slowdown(work.median)}},
          {{"mpi.thread_slowdown", slowdown(work.low), slowdown(work.high)}}};
}

}  // namespace

Findings find_progress(Rig& rig, const Survey& survey, const WantedPlacement& wanted) {
  using Receive = UnattendedReceive;
  const std::vector<CaseResult> results = rig.measure(progress_plan(survey), wanted).results.cases;

  const auto timing = [&](Receive receive) {
    return timing_of(results[static_cast<std::size_t>(receive)]);
  };
  const auto moves = [&](Receive receive) {
    return timing(receive).median <
           std::min(timing(Receive::none).low.scaled(1.7), timing(Receive::late).low.scaled(0.8));
  };
  // No NIC unpacks a derived type, and only one that keeps both queues takes wildcards.
  if (moves(Receive::plain) && moves(Receive::strided))
    return thread_findings(timing(Receive::none), progress_pause(survey));
  Findings findings{{{"mpi.progress", "polling"}}};
  if (!survey.is_within_node) {
    findings.values.push_back({"nic.matching", !moves(Receive::plain)     ? "software"
                                               : moves(Receive::wildcard) ? "full"
                                                                          : "expected"});
  }
  return findings;
}

// A sum of n delays, each uniform up to J, has the variance n J^2 / 12.
Findings find_jitter(const CaseResult& token, Rank ranks, const std::set<int>& rounds) {
  constexpr double quartiles_in_deviations = 1.349;
  // Of the distance between the quartiles, relative to it, for one sample.
  constexpr double standard_error = 1.17;
  const std::vector<double> times = picoseconds_of(token, rounds);
  const double deviation =
      (quantile(times, 0.75) - quantile(times, 0.25)) / quartiles_in_deviations;
  const double jitter =
      Time::rounded(deviation * std::sqrt(12.0 / (ranks * token_laps(ranks)))).seconds();

  const Unknown unknown{.key = "mpi.wakeup_jitter", .guess = (1_ns).seconds()};
  const double margin = 2 * standard_error * jitter / std::sqrt(static_cast<double>(times.size()));
  return {{unknown.with_rounded(jitter)}, {unknown.around(jitter, margin)}};
}

}  // namespace tryst
