#include "study/timeline/recorder.hpp"

#include <algorithm>
#include <utility>

#include "protocols/core/engine.hpp"
#include "study/timeline/call_text.hpp"

namespace tryst {
namespace {

/// A notice goes from a NIC or a GPU to its own rank, and is no packet.
bool is_notice(const Agent& agent, const Message& message) {
  const bool is_to_self = message.is_within_node && message.envelope.source == message.destination;
  return reader_of(message) == agent.rank && !message.is_being_resent && !is_to_self;
}

/// At a fork and at a join, one thread takes over another's account of its time.
bool takes_over(const Agent& later, const Agent& earlier) {
  return later.kind == earlier.kind && later.thread != earlier.thread &&
         later.spent.times == earlier.spent.times;
}

}  // namespace

TimelineRecorder::TimelineRecorder(Rank ranks, Timeline blank, std::size_t most_events,
                                   Activity* activity)
    : timeline_(std::move(blank)),
      most_events_(most_events),
      activity_(activity),
      paths_(ranks),
      main_accounts_(ranks) {}

Timeline TimelineRecorder::finish() && {
  for (const auto& flight : open_flights_) {
    if (!flight) continue;
    keep(*flight);
    if (flight->matched != Time::max()) continue;
    keep({flight->end, timeline_.end, flight->to.rank, Timeline::Queue::unexpected});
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

TimelineRecorder::Account& TimelineRecorder::account_of(const Agent& agent) {
  const Actor actor = Actor::of(agent);
  return actor.is_main() ? main_accounts_[agent.rank] : other_accounts_[actor];
}

void TimelineRecorder::settle(const Agent& agent, Time until) {
  // The others are at rest between their tasks, and wait for nothing.
  if (agent.kind != Agent::Kind::application) return;
  Account& account = account_of(agent);
  if (until > account.clock) account.idle.push_back({account.clock, until});
  account.clock = agent.clock;

  auto oldest = account.idle.begin();
  for (const Reason reason : all_reasons) {
    Time share = agent.spent[reason] - account.spent[reason];
    while (share > Time() && oldest != account.idle.end()) {
      const Time part = std::min(share, oldest->until - oldest->from);
      keep({oldest->from, oldest->from + part, Actor::of(agent), agent.line, reason});
      share -= part;
      oldest->from += part;
      if (oldest->from == oldest->until) ++oldest;
    }
  }
  account.idle.erase(account.idle.begin(), oldest);
  account.spent = agent.spent;
}

void TimelineRecorder::spent(const Agent& agent, Reason reason, Time duration) {
  paths_.spent(agent, reason, duration);
  if (agent.kind == Agent::Kind::application) account_of(agent).spent[reason] += duration;
  settle(agent, agent.clock - duration);
  keep({agent.clock - duration, agent.clock, Actor::of(agent), agent.line, reason});
}

void TimelineRecorder::follows(const Agent& later, const Agent& earlier) {
  paths_.follows(later, earlier);
  if (!takes_over(later, earlier)) return;
  Account& account = account_of(later);
  account.clock = later.clock;
  account.spent = later.spent;
  account.idle.clear();
  if (later.thread > 0) account.call_start = later.clock;
}

void TimelineRecorder::passed_on(const Agent& agent, const Message& message) {
  paths_.passed_on(agent, message);
  if (message.id >= open_flights_.size()) open_flights_.resize(message.id + 1);
  std::optional<Timeline::Flight>& flight = open_flights_[message.id];
  if (flight) keep(*flight);
  flight.reset();
  if (is_notice(agent, message)) return;

  flight = {.start = agent.clock,
            .arrival = agent.clock,
            .end = agent.clock,
            .matched = message.packet->is_envelope() ? Time::max() : Time(),
            .from = message.is_being_resent ? Actor::nic_of(writer_of(message)) : Actor::of(agent),
            .to = Actor::nic_of(reader_of(message)),
            .packet = message.packet->name,
            .protocol = message.protocol ? message.protocol->name : "none",
            .carried = message.carried,
            .bytes = message.bytes,
            .order = ++order_,
            .tag = message.envelope.tag,
            .line = message.line,
            .is_data = message.packet->is_data,
            .is_collective = message.envelope.is_collective(),
            .is_within_node = message.is_within_node};
}

Timeline::Flight* TimelineRecorder::open_flight(const Message& message) {
  std::optional<Timeline::Flight>& flight = open_flights_[message.id];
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

void TimelineRecorder::picked_up(const Agent& agent, const Message& message) {
  paths_.picked_up(agent, message);
  settle(agent, agent.clock);
  Timeline::Flight* flight = open_flight(message);
  // The sender's NIC also takes a message up, to say that it has left.
  if (!flight || agent.rank != flight->to.rank) return;
  flight->to = Actor::of(agent);
  flight->arrival = message.arrival;
  flight->end = std::max(message.arrival, agent.clock);
  timeline_.end = std::max(timeline_.end, flight->end);
}

void TimelineRecorder::matched(const Request& receive, const Message& message) {
  Timeline::Flight& flight = *open_flight(message);
  flight.matched = std::max(receive.posted_at, flight.end);
  keep({std::min(receive.posted_at, flight.end), flight.matched, receive.rank,
        flight.is_unexpected() ? Timeline::Queue::unexpected : Timeline::Queue::posted});
}

void TimelineRecorder::returned(const Agent& strand, const Operation& call) {
  close_call(strand, call, false);
}

void TimelineRecorder::finished(const Agent& rank) { paths_.finished(rank); }

void TimelineRecorder::deadlocked(const Engine& engine, const OperationOf& operation_of) {
  is_deadlocked_ = true;
  for (StrandId id = 0; id < engine.strands.extent(); ++id) {
    const Strand& strand = engine.strands[id];
    if (strand.state != Strand::State::running) continue;
    if (const Operation* call = operation_of(strand)) close_call(strand, *call, true);
  }
  for (RequestId id = 0; id < engine.requests.extent(); ++id) {
    const Request& request = engine.requests[id];
    if (request.kind != Request::Kind::receive || request.is_done) continue;
    keep({request.posted_at, timeline_.end, request.rank, Timeline::Queue::posted});
  }
}

void TimelineRecorder::close_call(const Agent& strand, const Operation& call, bool is_stuck) {
  settle(strand, strand.clock);
  Account& account = account_of(strand);
  const Time start = std::exchange(account.call_start, strand.clock);
  const std::uint64_t order = std::exchange(account.call_order, ++order_);
  timeline_.end = std::max(timeline_.end, strand.clock);
  if (!wants(strand.rank, start, is_stuck ? Time::max() : strand.clock)) return;

  const auto [text, is_new] = text_positions_.try_emplace(
      short_text_of(call), static_cast<std::uint32_t>(text_positions_.size()));
  if (is_new) timeline_.call_texts.push_back(text->first);
  timeline_.calls.push_back(
      {start, strand.clock, Actor::of(strand), call.line, text->second, order, is_stuck});
}

void TimelineRecorder::keep(const Timeline::Span& span) {
  timeline_.end = std::max(timeline_.end, span.end);
  if (activity_ && span.actor.is_main()) activity_->add(span);
  if (wants(span.actor.rank, span.start, span.end)) timeline_.spans.push_back(span);
}

void TimelineRecorder::keep(const Timeline::Stay& stay) {
  if (stay.end <= stay.start) return;
  if (activity_) activity_->add(stay);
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
