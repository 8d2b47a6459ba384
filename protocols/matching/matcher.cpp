#include "protocols/matching/matcher.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "protocols/core/engine.hpp"
#include "protocols/matching/expected_offload.hpp"
#include "protocols/matching/full_offload.hpp"
#include "protocols/wire/turn.hpp"
#include "sim/text.hpp"

namespace tryst {

[[gnu::flatten]] void Matcher::post(Agent& agent, Request& receive) {
  if (Message* message = take_unexpected(agent, receive)) {
    bind(receive, *message);
    next_step(agent, *message);
  } else {
    engine_.endpoints[receive.rank].posted.push(receive.envelope, receive.id, receive.hidden);
  }
}

[[gnu::flatten]] void Matcher::arrive(Message& message) {
  engine_.progress.leave_for_software(message);
}

[[gnu::flatten]] void Matcher::read(Agent& agent, Message& message) {
  MatchQueue& posted = engine_.endpoints[message.destination].posted;
  if (const auto found = search(agent, posted, message.envelope)) {
    posted.erase(found);
    bind(engine_.requests[found.id], message);
    next_step(agent, message);
  } else {
    keep_unexpected(message);
  }
}

bool Matcher::cancel(Request& receive) {
  return engine_.endpoints[receive.rank].posted.erase_id(receive.id);
}

const Message* Matcher::probe(Agent& agent, const Envelope& wanted) {
  const auto found = search(agent, engine_.endpoints[agent.rank].unexpected, wanted);
  return found ? &engine_.messages[found.id] : nullptr;
}

MatchQueue::Found Matcher::search(Agent& agent, MatchQueue& queue, const Envelope& envelope,
                                  HiddenWildcards hidden) {
  const MatchQueue::Found found = queue.find(envelope);
  const std::uint32_t passed =
      hidden ? queue.find(hidden.restore(envelope)).passed : queue.depth_as_posted(envelope, found);
  const Time cost = agent.is_nic() ? engine_.config.nic.match_cost : engine_.config.mpi.match_cost;
  engine_.spend(agent, cost * passed, Reason::matching);
  return found;
}

Message* Matcher::take_unexpected(Agent& agent, const Request& receive) {
  MatchQueue& unexpected = engine_.endpoints[receive.rank].unexpected;
  const auto found = search(agent, unexpected, receive.envelope, receive.hidden);
  if (!found) return nullptr;
  unexpected.erase(found);
  return &engine_.messages[found.id];
}

void Matcher::keep_unexpected(Message& message) {
  if (message.is_ready_send) reject_ready_send(message);
  message.was_unexpected = true;
  engine_.tally.count_unexpected();
  engine_.endpoints[message.destination].unexpected.push(message.envelope, message.id);
}

void Matcher::bind(Request& receive, Message& message) {
  const bool fits = message.envelope.is_collective() ? message.bytes == receive.bytes
                                                     : message.bytes <= receive.bytes;
  if (!fits) reject_sizes(receive, message);
  if (message.is_ready_send && receive.posted_at > message.arrival) reject_ready_send(message);
  if (message.holds_eager_buffer) engine_.memory.release_eager_buffer(message);
  if (engine_.config.nic.matching != NicMatching::software && !message.is_within_node) {
    engine_.tally.count_offload(receive.miss, engine_.workload.lines_repeat ? receive.line : 0);
  }
  engine_.notify(&Observer::matched, receive, message);
  message.receive = receive.id;
  message.delays.both_called = std::max(message.delays.both_called, receive.posted_at);
  receive.envelope = message.envelope;
  receive.peer = message.envelope.source;
  receive.bytes = message.bytes;
}

void Matcher::next_step(Agent& agent, Message& message) {
  // The receive may come from a schedule whose agent has run ahead of this one.
  const Time posted_at = engine_.requests[message.receive].posted_at;
  if (posted_at > agent.clock) engine_.spend(agent, posted_at - agent.clock, Reason::late_receiver);
  Turn(engine_, agent, message).take(message.protocol->on_match);
}

bool Matcher::is_from_own_node(const Request& receive) const {
  return receive.as_posted().source != any_source && engine_.share_node(receive.peer, receive.rank);
}

void Matcher::reject_sizes(const Request& receive, const Message& message) const {
  const bool is_collective = message.envelope.is_collective();
  throw InputError(
      engine_.at(receive.line),
      fmt::format(
          "{}: rank {} receives {} B, but rank {} sent {} B at {}",
          is_collective ? "the ranks disagree on a collective's sizes" : "truncated receive",
          receive.rank, with_commas(receive.bytes.count()), message.envelope.source,
          with_commas(message.bytes.count()), to_string(engine_.at(message.line))));
}

void Matcher::reject_ready_send(const Message& message) const {
  throw InputError(
      engine_.at(message.line),
      fmt::format("ready send with no receive: rank {} had posted none when the message "
                  "from rank {} with tag {} arrived, at {}",
                  message.destination, message.envelope.source, message.envelope.tag,
                  to_string(message.arrival)));
}

std::unique_ptr<Matcher> make_matcher(Engine& engine) {
  switch (engine.config.nic.matching) {
    case NicMatching::expected:
      return std::make_unique<ExpectedOffload>(engine);
    case NicMatching::full:
      return std::make_unique<FullOffload>(engine);
    case NicMatching::software:
      break;
  }
  return std::make_unique<Matcher>(engine);
}

}  // namespace tryst
