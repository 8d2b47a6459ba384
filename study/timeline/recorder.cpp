#include "study/timeline/recorder.hpp"

#include <algorithm>
#include <utility>

#include "study/timeline/call_text.hpp"

namespace tryst {
namespace {

/// A notice goes from a NIC or a GPU to its own rank, and is no packet.
bool is_notice(const Processor& processor, const Message& message) {
  const bool is_to_self = message.is_within_node && message.envelope.source == message.destination;
  return message.reader() == processor.rank && !message.is_being_resent && !is_to_self;
}

/// At a fork and at a join, one thread takes over another's account of its time.
bool takes_over(const Processor& later, const Processor& earlier) {
  return later.kind == earlier.kind && later.thread != earlier.thread &&
         later.spent.times == earlier.spent.times;
}

}  // namespace

TimelineRecorder::TimelineRecorder(Rank ranks, Timeline blank, std::size_t most_events,
                                   Activity* activity, TrafficCounter* traffic)
    : timeline_(std::move(blank)),
      most_events_(most_events),
      activity_(activity),
      traffic_(traffic),
      paths_(ranks),
      main_accounts_(ranks) {}

Timeline TimelineRecorder::finish() && {
  for (const auto& flight : open_flights_) {
    if (!flight) continue;
    keep(*flight);
    if (flight->matched != Time::max()) continue;
    keep({flight->end, Time::max(), flight->to.rank, Timeline::Queue::unexpected});
  }
  if (!is_deadlocked_) timeline_.critical_path = paths_.corners();
  for (Timeline::Call& call : timeline_.calls) {
    if (call.is_stuck) call.end = timeline_.end;
  }

  const auto by_start = [](const auto& event) { return event.start; };
  const auto by_order = [](const auto& event) { return std::pair(event.start, event.order); };
  std::ranges::stable_sort(timeline_.spans, {}, by_start);
  std::ranges::stable_sort(timeline_.stays, {}, by_start);
  std::ranges::stable_sort(timeline_.calls, {}, by_order);
  std::ranges::stable_sort(timeline_.flights, {}, by_order);
  return std::move(timeline_);
}

TimelineRecorder::Account& TimelineRecorder::account_of(const Processor& processor) {
  const Actor actor = Actor::of(processor);
  return actor.is_main() ? main_accounts_[processor.rank] : other_accounts_[actor];
}

void TimelineRecorder::settle(const Processor& processor, Time until) {
  // The others are at rest between their tasks, and wait for nothing.
  if (processor.kind != Processor::Kind::application) return;
  Account& account = account_of(processor);
  if (until > account.clock) account.idle.push_back({account.clock, until});
  account.clock = processor.clock;

  auto oldest = account.idle.begin();
  for (const Reason reason : all_reasons) {
    Time share = processor.spent[reason] - account.spent[reason];
    while (share > Time() && oldest != account.idle.end()) {
      const Time part = std::min(share, oldest->until - oldest->from);
      keep({oldest->from, oldest->from + part, Actor::of(processor),
            processor.line & ~outside_region, reason});
      share -= part;
      oldest->from += part;
      if (oldest->from == oldest->until) ++oldest;
    }
  }
  account.idle.erase(account.idle.begin(), oldest);
  account.spent = processor.spent;
}

void TimelineRecorder::spent(const Processor& processor, Reason reason, Time duration) {
  paths_.spent(processor, reason, duration);
  if (processor.kind == Processor::Kind::application)
    account_of(processor).spent[reason] += duration;
  settle(processor, processor.clock - duration);
  keep({processor.clock - duration, processor.clock, Actor::of(processor),
        processor.line & ~outside_region, reason});
}

void TimelineRecorder::follows(const Processor& later, const Processor& earlier) {
  paths_.follows(later, earlier);
  if (!takes_over(later, earlier)) return;
  Account& account = account_of(later);
  account.clock = later.clock;
  account.spent = later.spent;
  account.idle.clear();
  if (later.thread > 0) account.call_start = later.clock;
}

void TimelineRecorder::sends(Rank source, Rank destination, Bytes bytes) {
  if (traffic_) traffic_->add(source, destination, bytes);
}

void TimelineRecorder::count_announced(const Message& message, Bytes bytes) {
  if (is_measured(message.line)) sends(message.envelope.source, message.destination, bytes);
}

void TimelineRecorder::passed_on(const Processor& processor, const Message& message,
                                 Bytes carried) {
  paths_.passed_on(processor, message, carried);
  if (message.trace_id >= open_flights_.size()) open_flights_.resize(message.trace_id + 1);
  std::optional<Timeline::Flight>& flight = open_flights_[message.trace_id];
  if (flight) keep(*flight);
  flight.reset();
  if (is_notice(processor, message)) return;
  if (message.type().is_envelope() && !message.is_being_resent) {
    count_announced(message, carried - message.bytes);
  }

  flight = {
      .start = processor.clock,
      .arrival = processor.clock,
      .end = processor.clock,
      .matched = message.type().is_envelope() ? Time::max() : Time(),
      .from = message.is_being_resent ? Actor::nic_of(message.writer()) : Actor::of(processor),
      .to = Actor::nic_of(message.reader()),
      .packet = message.type().name,
      .protocol = message.protocol_id == Packet::no_protocol ? "none" : message.protocol().name,
      .carried = carried,
      .bytes = message.bytes,
      .order = ++order_,
      .tag = message.envelope.tag,
      .line = message.line & ~outside_region,
      .is_data = message.type().is_data(),
      .is_collective = message.envelope.is_collective(),
      .is_within_node = message.is_within_node};
}

Timeline::Flight* TimelineRecorder::open_flight(const Message& message) {
  std::optional<Timeline::Flight>& flight = open_flights_[message.trace_id];
  return flight ? &*flight : nullptr;
}

void TimelineRecorder::entered_network(const Message& message, Time now) {
  Timeline::Flight& flight = *open_flight(message);
  flight.start = flight.arrival = flight.end = now;
}

void TimelineRecorder::left_network(const Message& message, Time now, Time contention) {
  Timeline::Flight& flight = *open_flight(message);
  flight.arrival = flight.end = now;
  flight.contention = contention;
  timeline_.end = std::max(timeline_.end, now);
}

void TimelineRecorder::picked_up(const Processor& processor, const Message& message) {
  paths_.picked_up(processor, message);
  settle(processor, processor.clock);
  Timeline::Flight* flight = open_flight(message);
  // The sender's NIC also takes a message up, to say that it has left.
  if (!flight || processor.rank != flight->to.rank) return;
  flight->to = Actor::of(processor);
  flight->arrival = message.arrival;
  flight->end = std::max(message.arrival, processor.clock);
  timeline_.end = std::max(timeline_.end, flight->end);
}

void TimelineRecorder::matched(const Request& receive, const Message& message) {
  Timeline::Flight& flight = *open_flight(message);
  count_announced(message, flight.bytes - flight.carried);
  flight.matched = std::max(receive.posted_at, flight.end);
  keep({std::min(receive.posted_at, flight.end), flight.matched, message.destination,
        flight.is_unexpected() ? Timeline::Queue::unexpected : Timeline::Queue::posted});
}

void TimelineRecorder::returned(const Processor& thread, const Operation& call) {
  close_call(thread, call, false);
}

void TimelineRecorder::finished(const Processor& rank) { paths_.finished(rank); }

void TimelineRecorder::stuck(const Processor& thread, const Operation& call) {
  is_deadlocked_ = true;
  close_call(thread, call, true);
}

void TimelineRecorder::unmatched(Rank rank, const Request& receive) {
  keep({receive.posted_at, Time::max(), rank, Timeline::Queue::posted});
}

void TimelineRecorder::close_call(const Processor& thread, const Operation& call, bool is_stuck) {
  settle(thread, thread.clock);
  Account& account = account_of(thread);
  const Time start = std::exchange(account.call_start, thread.clock);
  const std::uint64_t order = std::exchange(account.call_order, ++order_);
  timeline_.end = std::max(timeline_.end, thread.clock);
  if (!wants(thread.rank, start, is_stuck ? Time::max() : thread.clock)) return;

  const auto [text, is_new] = text_positions_.try_emplace(
      short_text_of(call), static_cast<std::uint32_t>(text_positions_.size()));
  if (is_new) timeline_.call_texts.push_back(text->first);
  timeline_.calls.push_back(
      {start, thread.clock, Actor::of(thread), call.line, text->second, order, is_stuck});
}

void TimelineRecorder::keep(const Timeline::Span& span) {
  timeline_.end = std::max(timeline_.end, span.end);
  if (activity_ && span.actor.is_main()) activity_->add(span);
  if (wants(span.actor.rank, span.start, span.end)) timeline_.spans.push_back(span);
}

void TimelineRecorder::keep(const Timeline::Stay& stay) {
  if (stay.end <= stay.start) return;
  if (activity_) {
    activity_->add(Timeline::Stay{stay.start, stay.end == Time::max() ? timeline_.end : stay.end,
                                  stay.rank, stay.queue});
  }
  if (wants(stay.rank, stay.start, stay.end)) timeline_.stays.push_back(stay);
}

void TimelineRecorder::keep(const Timeline::Flight& flight) {
  if (wants(flight.from.rank, flight.start, flight.end) ||
      wants(flight.to.rank, flight.start, flight.end)) {
    timeline_.flights.push_back(flight);
  }
}

bool TimelineRecorder::wants(Rank rank, Time start, Time end) {
  timeline_.thin(most_events_);
  return timeline_.window.overlaps(start, end) && timeline_.shows(rank);
}

}  // namespace tryst
