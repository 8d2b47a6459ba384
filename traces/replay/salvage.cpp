#include "traces/replay/salvage.hpp"

#include <set>
#include <utility>

#include <fmt/format.h>

#include "sim/text.hpp"
#include "traces/model/matched_events.hpp"
#include "traces/model/trace_builder.hpp"
#include "traces/replay/hang.hpp"

namespace tryst::trace {
namespace {

class Salvager {
 public:
  explicit Salvager(const Trace& trace)
      : trace_(trace), builder_(trace.name, common_header(trace), described_by(trace.sites)) {}

  Trace run() && {
    count_calls();
    for (Rank rank = 0; rank < trace_.size(); ++rank) copy_rank(rank);
    Trace part = std::move(builder_).finish();
    part.remarks = trace_.remarks;
    part.remarks.push_back(fmt::format(
        "{}: the trace is cut short, so this is only a part of the run, without {} whose partners "
        "were lost.\n{}",
        trace_.name, counted(left_out_, "call"), trace_.describe_cuts()));
    return part;
  }

 private:
  void count_calls() {
    HangFinder hangs(trace_);
    for (Rank rank = 0; rank < trace_.size(); ++rank) {
      MatchedEvents events(trace_.ranks[rank]);
      while (const Event* event = events.next()) {
        hangs.note({rank, events.position()}, *event, count_meeting(trace_, rank, *event, calls_));
      }
    }
    stuck_ = hangs.stuck_calls(calls_);
  }

  bool has_partners(Rank rank, const Event& event) {
    const auto meeting = count_meeting(trace_, rank, event, copied_);
    if (event.kind == Event::Kind::create &&
        !trace_.ranks[rank].comms.contains(event.creation.number)) {
      return false;
    }
    return knows_comm(trace_, rank, event) && (!meeting || is_met(*meeting, calls_));
  }

  bool is_stuck(Rank rank) const {
    const auto first = stuck_.lower_bound({rank, 0});
    return first != stuck_.end() && first->first == rank;
  }

  void copy_rank(Rank rank) {
    std::set<RequestNumber> dropped;
    std::set<std::pair<CommNumber, Rank>> locks;
    MatchedEvents events(trace_.ranks[rank]);
    for (const Event* next = events.next(); next && next->kind != Event::Kind::end;
         next = events.next()) {
      Event event = *next;
      const bool is_partnered = has_partners(rank, event);
      if (stuck_.contains({rank, events.position()})) {
        // The run has shown that this send needs its receive, whatever the new eager limit is.
        event.mode = SendMode::synchronous;
      } else if (!is_partnered) {
        ++left_out_;
        dropped.insert(event.request);
        event = {.function = event.function,
                 .site = event.site,
                 .compute = event.compute,
                 .interrupted = event.interrupted,
                 .pace = event.pace,
                 .has_slept = event.has_slept};
      }
      if (event.is_unfinished && waits_for_any(event) && !is_stuck(rank)) event.completions.clear();
      std::erase_if(event.completions, [&](const auto& c) { return dropped.erase(c.request) > 0; });
      if (event.kind == Event::Kind::synchronise) follow_locks(event, locks);
      builder_.add(rank, std::move(event));
    }
    for (const auto& [window, target] : locks) {
      builder_.add(rank, {.kind = Event::Kind::synchronise,
                          .function = "MPI_Win_unlock",
                          .comm = window,
                          .peer = target,
                          .synchronisation = op::Synchronise::Kind::unlock});
    }
    builder_.add(rank, {.kind = Event::Kind::end, .function = "MPI_Finalize"});
  }

  static void follow_locks(const Event& event, std::set<std::pair<CommNumber, Rank>>& locks) {
    using enum op::Synchronise::Kind;
    if (event.synchronisation == unlock) locks.erase({event.comm, event.peer});
    if (event.synchronisation == lock_shared || event.synchronisation == lock_exclusive) {
      locks.emplace(event.comm, event.peer);
    }
  }

  const Trace& trace_;
  TraceBuilder builder_;
  CallCounts calls_;
  CallCounts copied_;
  std::set<HangFinder::Position> stuck_;
  std::int64_t left_out_ = 0;
};

}  // namespace

Trace salvage(const Trace& trace) { return Salvager(trace).run(); }

}  // namespace tryst::trace
