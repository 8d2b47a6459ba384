#include "protocols/explain/overlap_meter.hpp"

#include "protocols/wire/protocol.hpp"

namespace tryst {

void OverlapMeter::computes(Rank rank, Time start, Time end) {
  RankState& state = ranks_[rank];
  if (state.end == Time::max()) state.end = std::max(start, state.start);
  if (start > state.end) {
    state.earlier += state.end - state.start;
    state.start = start;
  }
  state.end = std::max(state.end, end);
}

void OverlapMeter::entered_network(const Message& message, Time now) {
  if (!message.packet->is_data) return;
  for (const Rank rank : {message.envelope.source, message.destination}) {
    RankState& state = ranks_[rank];
    if (state.payloads++ > 0) continue;
    state.busy_since = now;
    state.computed_by_then = state.computed_by(now);
  }
}

void OverlapMeter::left_network(const Message& message, Time now, Time /*contention*/) {
  if (!message.packet->is_data) return;
  for (const Rank rank : {message.envelope.source, message.destination}) {
    RankState& state = ranks_[rank];
    if (--state.payloads > 0) continue;
    const Time busy = now - state.busy_since;
    communicating_s_ += busy.seconds();
    overlapped_s_ +=
        std::clamp(state.computed_by(now) - state.computed_by_then, Time(), busy).seconds();
  }
}

}  // namespace tryst
