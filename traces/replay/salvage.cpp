#include "traces/replay/salvage.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <tuple>

#include <fmt/core.h>

#include "sim/text.hpp"
#include "traces/matched_events.hpp"
#include "traces/trace_builder.hpp"

namespace tryst::trace {
namespace {

/// The nth call that one party makes on a channel meets the nth of each other party.
struct Channel {
  CommId comm = CommId::world;
  /// All three are `everyone` for the communicator's collective calls.
  Rank source = 0;
  Rank destination = 0;
  Tag tag = 0;

  friend auto operator<=>(const Channel&, const Channel&) = default;
};

constexpr Rank everyone = -3;

struct Meeting {
  Channel channel;
  Rank party = 0;
  Rank parties = 2;
};

bool needs_comm(const Event& event) {
  using enum Event::Kind;
  return event.kind == send || event.kind == receive || event.kind == probe ||
         event.kind == collective || event.kind == create || event.kind == access ||
         event.kind == synchronise;
}

bool involves_all(const Event& event) {
  using enum op::Synchronise::Kind;
  return event.kind == Event::Kind::collective || event.kind == Event::Kind::create ||
         (event.kind == Event::Kind::synchronise &&
          (event.synchronisation == fence || event.synchronisation == free));
}

class Salvager {
 public:
  explicit Salvager(const Trace& trace)
      : trace_(trace), builder_(trace.name, common_header(trace)) {}

  Trace run() && {
    for (Rank rank = 0; rank < trace_.size(); ++rank) count_calls(rank);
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
  bool has_comm(Rank rank, const Event& event) const {
    return trace_.ranks[rank].comms.contains(event.comm);
  }

  std::optional<Meeting> meeting_of(Rank rank, const Event& event) const {
    if (!needs_comm(event) || !has_comm(rank, event)) return std::nullopt;
    const Communicator& comm = trace_.comm(rank, event.comm);
    const Rank own = comm.from_world(rank);
    if (involves_all(event)) {
      return Meeting{{comm.id(), everyone, everyone, everyone}, own, comm.size()};
    }
    if (event.peer == no_peer || event.result.outcome == Result::Outcome::cancelled) return {};
    if (event.kind == Event::Kind::send) return Meeting{{comm.id(), own, event.peer, event.tag}, 0};
    if (event.kind != Event::Kind::receive && event.kind != Event::Kind::probe) return {};
    const Sender sender = sender_of(event);
    return Meeting{{comm.id(), sender.source, own, sender.tag}, 1};
  }

  void count_calls(Rank rank) {
    MatchedEvents events(trace_.ranks[rank]);
    while (const Event* event = events.next()) {
      const auto meeting = meeting_of(rank, *event);
      if (!meeting || event->kind == Event::Kind::probe) continue;
      std::vector<std::int64_t>& calls = calls_[meeting->channel];
      calls.resize(meeting->parties);
      ++calls[meeting->party];
    }
  }

  bool has_partners(Rank rank, const Event& event) {
    if (needs_comm(event) && !has_comm(rank, event)) return false;
    if (event.kind == Event::Kind::create &&
        !trace_.ranks[rank].comms.contains(event.creation.number)) {
      return false;
    }
    const auto meeting = meeting_of(rank, event);
    if (!meeting) return true;
    const auto calls = calls_.find(meeting->channel);
    if (calls == calls_.end()) return false;
    std::int64_t& made = made_[{meeting->channel, meeting->party}];
    if (made == std::ranges::min(calls->second)) return false;
    if (event.kind != Event::Kind::probe) ++made;
    return true;
  }

  void copy_rank(Rank rank) {
    std::set<RequestNumber> dropped;
    std::set<std::pair<CommNumber, Rank>> locks;
    MatchedEvents events(trace_.ranks[rank]);
    for (const Event* next = events.next(); next && next->kind != Event::Kind::end;
         next = events.next()) {
      Event event = *next;
      if (!has_partners(rank, event)) {
        ++left_out_;
        dropped.insert(event.request);
        event = {.function = event.function, .compute = event.compute};
      }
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
    made_.clear();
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
  /// By each party.
  std::map<Channel, std::vector<std::int64_t>> calls_;
  std::map<std::pair<Channel, Rank>, std::int64_t> made_;
  std::int64_t left_out_ = 0;
};

}  // namespace

Trace salvage(const Trace& trace) { return Salvager(trace).run(); }

}  // namespace tryst::trace
