#include "protocols/explain/overlap_meter.hpp"

namespace tryst {

void OverlapMeter::computes(Rank rank, Time start, Time end) {
  changes_.push_back({scheduler_.now(), rank, rank, 0, start, end});
}

void OverlapMeter::entered_network(const Message& message, Time now) {
  note_payload(message, now, 1);
}

void OverlapMeter::left_network(const Message& message, Time now, Time /*contention*/) {
  note_payload(message, now, -1);
}

[[gnu::flatten]] void OverlapMeter::note_payload(const Message& message, Time now, int change) {
  if (!message.type().is_data() || !is_measured(message.line)) return;
  changes_.push_back({now, message.envelope.source, message.destination, change});
}

[[gnu::flatten]] void OverlapMeter::window_ended() {
  if (!std::ranges::is_sorted(changes_, {}, &Change::now)) {
    std::ranges::stable_sort(changes_, {}, &Change::now);
  }
  for (const auto& [now, rank, peer, payloads, start, end] : changes_) {
    if (payloads == 0) {
      add_compute(ranks_[rank], start, end);
    } else {
      add_payloads(ranks_[rank], now, payloads);
      add_payloads(ranks_[peer], now, payloads);
    }
  }
  changes_.clear();
}

void OverlapMeter::add_compute(RankState& state, Time start, Time end) {
  if (state.end == Time::max()) state.end = std::max(start, state.start);
  if (start > state.end) {
    state.earlier += state.end - state.start;
    state.start = start;
  }
  state.end = std::max(state.end, end);
}

void OverlapMeter::add_payloads(RankState& state, Time now, int change) {
  state.payloads += change;
  if (change > 0 && state.payloads == 1) {
    state.busy_since = now;
    state.computed_by_then = state.computed_by(now);
  } else if (state.payloads == 0) {
    const Time busy = now - state.busy_since;
    communicating_s_ += busy.seconds();
    overlapped_s_ +=
        std::clamp(state.computed_by(now) - state.computed_by_then, Time(), busy).seconds();
  }
}

}  // namespace tryst
