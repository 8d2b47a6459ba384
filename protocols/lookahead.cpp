#include "protocols/lookahead.hpp"

#include <algorithm>

#include "protocols/core/engine.hpp"
#include "sim/prefetch.hpp"

namespace tryst {

Lookahead::Lookahead(Engine& engine, std::span<const Process> processes)
    : engine_(engine), processes_(processes) {
  constexpr Rank most_ranks_in_cache = 1000;
  if (engine.ranks() <= most_ranks_in_cache) return;
  EventQueue& events = engine.events;
  events.add_lookahead<&Lookahead::to_message, 1>(engine.transport.departure_event(), this);
  for (const EventQueue::Handler arrival : engine.transport.arrival_events()) {
    events.add_lookahead<&Lookahead::to_message, 1 + rank_stages>(arrival, this);
  }
  events.add_lookahead<&Lookahead::to_resumption, rank_stages>(engine.progress.resume_event(),
                                                               this);
}

void Lookahead::to_message(MessageId id, int stage) const {
  const Message& message = engine_.messages[id];
  if (stage == 0) {
    prefetch(message);
    return;
  }
  const Rank rank = reader_of(message);
  to_library(rank, stage - 1);
  const bool may_end_call = stage > 1 && engine_.endpoints[rank].latest_run == no_id &&
                            engine_.strands[rank].pending == 1;
  if (may_end_call) to_next_calls(rank, stage - 2);
}

void Lookahead::to_resumption(StrandId id, int stage) const {
  if (id >= processes_.size()) return;
  to_library(static_cast<Rank>(id), stage);
  to_next_calls(static_cast<Rank>(id), stage);
}

void Lookahead::to_library(Rank rank, int stage) const {
  const Endpoint& endpoint = engine_.endpoints[rank];
  if (stage == 0) {
    prefetch(endpoint);
    prefetch(engine_.strands[rank]);
    return;
  }
  if (stage == 1) {
    endpoint.posted.prefetch_oldest();
    if (endpoint.inbox_head != no_id) prefetch(engine_.messages[endpoint.inbox_head]);
    engine_.messages.prefetch_spare(rank);
  } else if (stage == 2 && endpoint.posted.oldest() != no_id) {
    prefetch(engine_.requests[endpoint.posted.oldest()]);
  }
  if (endpoint.latest_run != no_id) engine_.schedules.look_ahead(endpoint.latest_run, stage - 1);
}

void Lookahead::to_next_calls(Rank rank, int stage) const {
  constexpr std::size_t most_ahead = 16;
  const Process& process = processes_[rank];
  if (stage == 0) {
    prefetch(process);
  } else if (stage == 1) {
    prefetch_bytes<cache_line>(process.slots.data());
    prefetch_bytes<cache_line>(process.batch.requests.data());
    const std::vector<Operation>& operations = process.batch.operations;
    const std::size_t next = engine_.strands[rank].next_operation;
    for (std::size_t i = next; i < std::min(operations.size(), next + most_ahead); ++i) {
      prefetch_bytes<1>(&operations[i]);
    }
  } else if (stage == 2) {
    for (const RequestId id :
         std::span(process.slots).first(std::min(process.slots.size(), most_ahead))) {
      if (id != no_id) prefetch(engine_.requests[id]);
    }
  }
}

}  // namespace tryst
