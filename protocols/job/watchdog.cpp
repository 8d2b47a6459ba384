#include "protocols/job/watchdog.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "protocols/explain/deadlock.hpp"
#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

constexpr std::string_view raise_the_limit =
    " (a loop that does end needs a higher --limit idle_polls)";

}  // namespace

/// A round is quiet if no packet moved in it, and every thread that is still going polled in vain.
void Watchdog::check_polls() {
  std::int64_t polls = 0;
  for (const auto& shard : shards_) polls += shard->spins.failures();
  if (polls - polls_ < polls_per_round) return;

  std::int64_t departures = 0;
  std::int64_t arrivals = 0;
  bool is_quiet = true;
  for (const auto& shard : shards_) {
    departures += shard->transport.departures();
    arrivals += shard->transport.arrivals();
    is_quiet = shard->spins.have_all_polled() && is_quiet;
  }
  is_quiet =
      std::exchange(departures_, departures) == departures && arrivals == departures && is_quiet;
  idle_polls_ = is_quiet ? idle_polls_ + (polls - polls_) : 0;
  polls_ = polls;
  if (idle_polls_ <= most_idle_polls_) return;
  report(fmt::format("deadlock: the ranks have polled {} times, with no message on its way{}",
                     with_commas(most_idle_polls_), raise_the_limit));
}

void Watchdog::check_finished(bool has_failed) const {
  const Rank ranks = job_.directory.ranks();
  if (shards_.ranks_finished() == ranks) return;
  const bool is_in_doubt = std::ranges::any_of(
      shards_, [](const auto& shard) { return shard->spins.has_doubtful_sleeper(); });
  report(fmt::format(
      "deadlock: {} of {} cannot go on{}{}", with_commas(ranks - shards_.ranks_finished()),
      counted(ranks, "rank"),
      has_failed ? " after a failure that others have handled; revoke would tell them" : "",
      is_in_doubt ? raise_the_limit : ""));
}

void Watchdog::report(std::string_view cause) const {
  if (job_.observers.are_watching()) tell_observers();
  const SourceMap source = job_.workload.source();
  DeadlockReport ranks(source, job_.config, job_.directory, job_.factory.communicators());
  for (const auto& shard : shards_) ranks.add(shard->nodes, shard->interpreter, *shard->matcher);
  throw DeadlockError(fmt::format("{}\n{}", cause, ranks.text()));
}

void Watchdog::tell_observers() const {
  Shard& only = **shards_.begin();
  const auto tell_if_stuck = [&](const Thread& thread) {
    const Operation* call = only.interpreter.operation_of(thread);
    if (thread.state == Thread::State::running && call != nullptr) {
      job_.observers.notify<&Observer::stuck>(thread, *call);
    }
  };
  for (const Process& process : only.nodes.processes) {
    if (process.main.has_forked) tell_if_stuck(process.main);
    std::ranges::for_each(only.nodes.threads_of(process.main.process), tell_if_stuck);
  }
  only.nodes.requests.for_each([&](const Request& request) {
    if (request.kind != Request::Kind::receive || request.is_done) return;
    job_.observers.notify<&Observer::unmatched>(only.nodes.processes[request.process].main.rank,
                                                request);
  });
}

}  // namespace tryst
