#include "protocols/core/lookahead.hpp"

#include "protocols/core/engine.hpp"
#include "sim/prefetch.hpp"

namespace tryst {

void look_ahead_to_rank(Engine& engine, Rank rank, int stage) {
  const Endpoint& endpoint = engine.endpoints[rank];
  if (stage == 0) {
    prefetch(endpoint);
    prefetch(engine.strands[rank]);
    return;
  }
  if (stage == 1) {
    endpoint.posted.prefetch_oldest();
    if (endpoint.inbox_head != no_id) prefetch(engine.messages[endpoint.inbox_head]);
    engine.messages.prefetch_spare(rank);
  } else if (stage == 2 && endpoint.posted.oldest() != no_id) {
    prefetch(engine.requests[endpoint.posted.oldest()]);
  }
  if (endpoint.latest_run != no_id) engine.schedules.look_ahead(endpoint.latest_run, stage - 1);
}

void look_ahead_to_arrival(Engine& engine, MessageId id, int stage) {
  const Message& message = engine.messages[id];
  if (stage == 0) {
    prefetch(message);
  } else {
    look_ahead_to_rank(engine, reader_of(message), stage - 1);
  }
}

}  // namespace tryst
