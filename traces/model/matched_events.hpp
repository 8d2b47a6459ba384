#pragma once

#include <list>
#include <map>

#include "traces/model/trace.hpp"

namespace tryst::trace {

/// A rank's events, in which a receive that has a wildcard, or is cancelled or truncated, already
/// carries the result of its completion.
class MatchedEvents {
 public:
  explicit MatchedEvents(const RankSurvey& survey) : survey_(survey), reader_(survey.file) {}

  /// Valid until the next call. Null after the last. Throws InputError.
  Event* next();

  /// The number of the event last given, from 1.
  std::int64_t position() const { return position_; }

 private:
  void read(Event& event);

  const RankSurvey& survey_;
  RankReader reader_;
  std::int64_t position_ = 0;
  Event current_;
  std::list<Event> ahead_;
  /// The receives, current or ahead, whose completions have not been read.
  std::map<RequestNumber, Event*> waiting_;
};

/// Where a receive or a probe finds its message: as matched if that is known, or else as posted.
struct Sender {
  Rank source = 0;
  Tag tag = 0;
};

inline Sender sender_of(const Event& event) {
  if (event.result.outcome != Result::Outcome::matched) return {event.peer, event.tag};
  return {event.result.source, event.result.tag};
}

/// A trace does not tell how far apart a derived type's elements are.
inline std::uint16_t stride_of(const Event& event) { return event.is_strided ? 2 : 1; }

/// The call as the collectives take it. `rank` is the caller's in `comm`.
CollectiveCall call_of(const Event& collective, const Communicator& comm, Rank rank);

}  // namespace tryst::trace
