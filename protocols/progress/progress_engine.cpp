#include "protocols/progress/progress_engine.hpp"

#include <algorithm>
#include <utility>

#include "protocols/core/engine.hpp"
#include "protocols/failures/failures.hpp"
#include "protocols/wire/turn.hpp"

namespace tryst {

ProgressEngine::ProgressEngine(Engine& engine)
    : engine_(engine), threads_(engine), jitter_(engine.options.seed, ~std::uint64_t{0}) {}

void ProgressEngine::arrive(Message& message) {
  if (engine_.failures && engine_.failures->loses(message)) [[unlikely]]
    return;
  const Packet& packet = *message.packet;
  if (packet.reader == Packet::Reader::nic || message.is_offloaded) {
    Agent nic = nic_taking(message, reader_of(message));
    Turn(engine_, nic, message).take(packet.on_read);
  } else if (packet.is_envelope() && !message.is_within_node) {
    engine_.matcher->arrive(message);
  } else {
    leave_for_software(message);
  }
}

void ProgressEngine::leave_for_software(Message& message) {
  const Rank rank = reader_of(message);
  Endpoint& endpoint = engine_.endpoints[rank];
  message.next = no_id;
  (endpoint.inbox_head == no_id ? endpoint.inbox_head
                                : engine_.messages[endpoint.inbox_tail].next) = message.id;
  endpoint.inbox_tail = message.id;

  Strand* waiter = endpoint.parked == no_id ? nullptr : &engine_.strands[endpoint.parked];
  if (waiter && waiter->next_parked == no_id && notices_at_once(*waiter)) {
    // Saves an event, and has the message read while it is in the cache.
    ++endpoint.arrivals;
    waiter->wakes_at = engine_.events.now();
    engine_.events.call(resume_, waiter->id);
  } else {
    alert(rank);
  }
}

void ProgressEngine::alert(Rank rank) {
  Endpoint& endpoint = engine_.endpoints[rank];
  ++endpoint.arrivals;
  bool is_attended = false;
  while (endpoint.parked != no_id) {
    Strand& strand = engine_.strands[endpoint.parked];
    is_attended = is_attended || !strand.polls_periodically;
    wake(strand);
  }
  if (!is_attended) threads_.alert(rank);
}

void ProgressEngine::drain(Agent& agent) {
  Endpoint& endpoint = engine_.endpoints[agent.rank];
  for (MessageId id = std::exchange(endpoint.inbox_head, no_id); id != no_id;) {
    Message& message = engine_.messages[id];
    id = message.next;
    read(agent, message);
  }
  engine_.schedules.advance_ready(agent);
}

void ProgressEngine::read(Agent& agent, Message& message) {
  const Packet& packet = *message.packet;
  engine_.notify(&Observer::picked_up, agent, message);
  if (engine_.noise) [[unlikely]]
    engine_.noise->await_core(agent);
  if (packet.reader != Packet::Reader::flag) {
    engine_.spend(agent, engine_.transport.costs(message).recv_overhead, Reason::overhead);
  }
  if (packet.is_envelope()) {
    engine_.matcher->read(agent, message);
  } else {
    Turn(engine_, agent, message).take(packet.on_read);
  }
}

Agent ProgressEngine::nic_taking(const Message& message, Rank rank) {
  const Agent nic{
      .clock = engine_.events.now(), .rank = rank, .line = message.line, .kind = Agent::Kind::nic};
  engine_.notify(&Observer::picked_up, nic, message);
  return nic;
}

Agent ProgressEngine::nic_serving(const Agent& host) {
  const Agent nic{
      .clock = host.clock, .rank = host.rank, .line = host.line, .kind = Agent::Kind::nic};
  engine_.notify(&Observer::follows, nic, host);
  return nic;
}

void ProgressEngine::park(Strand& strand) {
  Endpoint& endpoint = engine_.endpoints[strand.rank];
  if (endpoint.has_work()) {
    resume_at(strand, notices_at(strand));
    if (strand.polls_periodically) threads_.alert(strand.rank);
  } else {
    strand.is_parked = true;
    strand.next_parked = std::exchange(endpoint.parked, strand.id);
  }
}

void ProgressEngine::unpark(Strand& strand) {
  if (!std::exchange(strand.is_parked, false)) return;
  StrandId* link = &engine_.endpoints[strand.rank].parked;
  while (*link != strand.id) link = &engine_.strands[*link].next_parked;
  *link = strand.next_parked;
}

void ProgressEngine::wake(Strand& strand) {
  if (!strand.is_parked) return;
  unpark(strand);
  resume_at(strand, notices_at(strand));
}

bool ProgressEngine::notices_at_once(const Strand& strand) const {
  return strand.only_reads && strand.clock <= engine_.events.now() &&
         engine_.config.mpi.wakeup_jitter == Time();
}

Time ProgressEngine::notices_at(const Strand& strand) {
  const Time now = engine_.events.now();
  if (strand.polls_periodically) {
    const Time until_poll = polls_of(strand).until_poll(engine_.work_until(strand, now));
    return std::max(now, engine_.end_of_work(strand, until_poll));
  }
  if (strand.clock >= now) return strand.clock;
  const Time jitter = engine_.config.mpi.wakeup_jitter;
  return jitter == Time() ? now : now + jitter.scaled(jitter_.fraction());
}

void ProgressEngine::resume_at(Strand& strand, Time time) {
  if (time >= strand.wakes_at) return;
  strand.wakes_at = time;
  engine_.events.schedule(time, resume_, strand.id);
}

}  // namespace tryst
