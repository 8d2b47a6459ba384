#pragma once

#include <map>
#include <optional>
#include <vector>

#include "sim/containers/flat_map.hpp"
#include "traces/model/matched_events.hpp"
#include "traces/replay/replay.hpp"

namespace tryst::trace {

/// What the ranks of all runs share.
struct Replay {
  Replay(Trace whole, ReplayOptions chosen);

  Trace trace;
  ReplayOptions options;
  /// Then some ranks' blocking collectives were recorded as nonblocking, and so must all be.
  bool has_threads;
};

/// Turns one rank's events into operations.
class RankReplay {
 public:
  RankReplay(const Replay& replay, Rank rank);

  /// As Program::next.
  void next(Batch& batch);

 private:
  void translate(const Event& event);
  void compute(Time time, std::int64_t polls = 0);
  void fold(const Event& polls);
  void end_polls(bool were_waiting);
  op::PointToPoint message(const Event& event);
  void add_receive(const Event& event);
  void add_probe(const Event& event);
  void add_wait(const Event& event);
  void add_collective(const Event& event);
  void add_creation(const Event& event);
  RequestSlot new_slot();

  void emit(auto call) { batch_->operations.push_back({std::move(call), line_}); }

  const Replay& replay_;
  Rank rank_;
  MatchedEvents events_;
  Batch* batch_ = nullptr;
  std::uint32_t line_ = 0;

  std::size_t splits_made_ = 0;
  /// The executor's names for the rank's communicators, and the one that it is about to give.
  std::map<CommNumber, CommId> comms_{{0, CommId::world}};
  std::optional<CommNumber> being_created_;

  FlatMap<RequestSlot> slots_;
  std::vector<RequestSlot> free_slots_;
  RequestSlot slots_made_ = 0;
  std::optional<Polls> polls_;
};

}  // namespace tryst::trace
