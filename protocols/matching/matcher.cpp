#include "protocols/matching/matcher.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {

/// A NIC walks one list, whatever the library would do.
template <class Item>
void Matcher::charge(Processor& processor, MatchQueue<Item>& queue, MatchPool<Item>& items,
                     const Envelope& query, const MatchQueue<Item>::Found& found) {
  const Time cost = processor.is_nic() ? config_.nic.match_cost : config_.mpi.match_cost;
  if (cost == Time()) return;
  const MatchQueues queues = processor.is_nic() ? MatchQueues::single : config_.mpi.match_queues;
  cpus_.spend(processor, cost * queue.passed(items, query, queues, found), Reason::matching);
}

[[gnu::flatten]] void Matcher::post(Processor& processor, Request& receive) {
  Process& process = nodes_.process_of(processor);
  if (process.unexpected.is_empty() || !match_unexpected(processor, receive)) {
    process.posted.push(nodes_.requests, receive);
  }
}

[[gnu::flatten]] bool Matcher::match_unexpected(Processor& processor, Request& receive) {
  Arrival* message = take_unexpected(processor, receive);
  if (!message) return false;
  bind(processor, receive, *message);
  next_step(processor, receive, *message);
  return true;
}

[[gnu::flatten]] void Matcher::arrive(ProcessIndex process, Arrival& message) {
  wake_ups_.leave_in_inbox(process, message);
}

[[gnu::flatten]] void Matcher::read(Processor& processor, Arrival& message) {
  if (Request* receive =
          take_receive(processor, nodes_.process_of(processor).posted, message.envelope)) {
    bind(processor, *receive, message);
    next_step(processor, *receive, message);
  } else {
    keep_unexpected(processor.process, message);
  }
}

bool Matcher::cancel(Request& receive) {
  return nodes_.processes[receive.process].posted.erase(nodes_.requests, receive);
}

const Arrival* Matcher::probe(Processor& processor, const Envelope& wanted) {
  MatchQueue<Arrival>& unexpected = nodes_.process_of(processor).unexpected;
  const auto found = unexpected.find(nodes_.arrivals, wanted);
  charge(processor, unexpected, nodes_.arrivals, wanted, found);
  return found.item;
}

Request* Matcher::take_receive(Processor& processor, MatchQueue<Request>& queue,
                               const Envelope& envelope) {
  const auto found = queue.find(nodes_.requests, envelope);
  charge(processor, queue, nodes_.requests, envelope, found);
  if (found) queue.erase(nodes_.requests, found);
  return found.item;
}

Arrival* Matcher::take_unexpected(Processor& processor, const Request& receive) {
  MatchQueue<Arrival>& unexpected = nodes_.process_of(processor).unexpected;
  if (unexpected.is_empty()) return nullptr;
  const Envelope as_posted = receive.as_posted();
  auto found = unexpected.find(nodes_.arrivals, as_posted);
  charge(processor, unexpected, nodes_.arrivals, as_posted, found);
  if (receive.hides_any_source || receive.hides_any_tag) {
    found = unexpected.find(nodes_.arrivals, receive.envelope);
  }
  if (found) unexpected.erase(nodes_.arrivals, found);
  return found.item;
}

void Matcher::keep_unexpected(ProcessIndex process, Arrival& message) {
  if (message.is_ready_send) reject_ready_send(message);
  message.was_unexpected = true;
  tally_.count_unexpected(message.line);
  nodes_.processes[process].unexpected.push(nodes_.arrivals, message);
}

void Matcher::bind(const Processor& processor, Request& receive, Arrival& message) {
  const bool fits = message.envelope.is_collective() ? message.bytes == receive.bytes
                                                     : message.bytes <= receive.bytes;
  const bool may_truncate = source_.listener != nullptr && tell_listener(receive, message);
  if (!fits && !may_truncate) reject_sizes(receive, message);
  if (message.is_ready_send && receive.posted_at > message.arrival) reject_ready_send(message);
  protocols_.free_room(message, processor.clock);
  if (config_.nic.matching != NicMatching::software && !message.is_within_node &&
      is_measured(receive.line)) {
    tally_.count_offload(receive.fallback, source_.lines_repeat ? receive.line : 0);
  }
  observers_.notify<&Observer::matched>(receive, message);
  message.is_unmatched_envelope = false;
  message.receive = receive.id;
  message.delays.both_called = std::max(message.delays.both_called, receive.posted_at);
  receive.envelope = message.envelope;
  receive.bytes = message.bytes;
}

void Matcher::next_step(Processor& processor, const Request& receive, Arrival& message) {
  // The receive may come from a schedule whose processor has run ahead of this one.
  if (receive.posted_at > processor.clock) {
    cpus_.spend(processor, receive.posted_at - processor.clock, Reason::late_receiver);
  }
  protocols_.take_step(processor, message, message.protocol().on_match);
  nodes_.arrivals.release(message);
}

bool Matcher::tell_listener(const Request& receive, const Message& message) const {
  const auto for_program = [&](const Envelope& envelope) {
    return Match::Envelope{message.destination, envelope.context.comm, envelope.source,
                           envelope.tag};
  };
  return !message.envelope.is_collective() &&
         (*source_.listener)({for_program(receive.envelope), for_program(message.envelope)});
}

void Matcher::reject_sizes(const Request& receive, const Message& message) const {
  const bool is_collective = message.envelope.is_collective();
  throw InputError(
      where(receive.line),
      fmt::format(
          "{}: rank {} receives {} B, but rank {} sent {} B at {}",
          is_collective ? "the ranks disagree on a collective's sizes" : "truncated receive",
          message.destination, with_commas(receive.bytes.count()), message.envelope.source,
          with_commas(message.bytes.count()), to_string(where(message.line))));
}

void Matcher::reject_ready_send(const Message& message) const {
  throw InputError(
      where(message.line),
      fmt::format("ready send with no receive: rank {} had posted none when the message "
                  "from rank {} with tag {} arrived, at {}",
                  message.destination, message.envelope.source, message.envelope.tag,
                  to_string(message.arrival)));
}

}  // namespace tryst
