#include "protocols/wire/transport.hpp"

#include <algorithm>
#include <utility>

#include "protocols/core/engine.hpp"
#include "protocols/wire/turn.hpp"

namespace tryst {
namespace {

constexpr Packet work_done{.name = "work done",
                           .to = Side::sender,
                           .reader = Packet::Reader::flag,
                           .in_transit = Reason::compute,
                           .on_read = [](Turn& turn) { turn.complete_send(); }};

Port port_of(const Locality& locality) { return {locality.node, locality.slot}; }

}  // namespace

Transport::Transport(Engine& engine)
    : engine_(engine),
      enter_network_(engine.events.add_handler<&Transport::enter_network>(this)),
      on_sent_(engine.events.add_handler<&Transport::on_sent>(this)),
      add_fetch_latency_(engine.events.add_handler<&Transport::add_fetch_latency>(this)),
      leave_network_(engine.events.add_handler<&Transport::leave_network>(this)),
      cross_shared_memory_(engine.events.add_handler<&Transport::cross_shared_memory>(this)),
      deliver_notice_(engine.events.add_handler<&Transport::deliver_notice>(this)),
      order_(engine.messages),
      streams_(engine.ranks()),
      network_keeps_order_(engine.network.keeps_data_in_order()) {
  const MpiConfig& mpi = engine.config.mpi;
  const SharedMemoryConfig& shared = engine.config.shared_memory;
  network_ = {mpi.send_overhead, mpi.recv_overhead, mpi.eager_limit};
  shared_memory_ = {shared.send_overhead.value_or(mpi.send_overhead),
                    shared.recv_overhead.value_or(mpi.recv_overhead),
                    shared.eager_limit.value_or(mpi.eager_limit)};
}

void Transport::send(Agent& agent, Message& message) {
  if (!agent.is_nic()) engine_.spend(agent, costs(message).send_overhead, Reason::overhead);
  if (message.packet->is_envelope()) message.delays.both_called = agent.clock;
  if (!message.packet->is_data) engine_.tally.count_control();
  engine_.notify(&Observer::passed_on, agent, message);
  ++departures_;
  if (message.is_within_node) {
    message.arrival = agent.clock + engine_.config.shared_memory.latency;
    engine_.events.schedule(message.arrival, cross_shared_memory_, message.id);
    if (const Time tail = engine_.config.shared_memory.send_tail; tail > Time())
      engine_.spend(agent, tail, Reason::overhead);
  } else {
    engine_.events.schedule(agent.clock, enter_network_, message.id);
  }
}

void Transport::resend(const Agent& agent, Message& message) {
  const Time departure = agent.clock + message.latency;
  message.is_being_resent = true;
  message.delays.contention +=
      departure - message.arrival + message.latency + message.serialisation;
  engine_.tally.count_resend();
  engine_.notify(&Observer::passed_on, agent, message);
  ++departures_;
  engine_.events.schedule(departure, enter_network_, message.id);
}

void Transport::leave_notice(const Agent& agent, Message& message, const Packet& notice,
                             Time after) {
  message.packet = &notice;
  message.arrival = agent.clock + after;
  engine_.notify(&Observer::passed_on, agent, message);
  ++departures_;
  engine_.events.schedule(message.arrival, deliver_notice_, message.id);
}

void Transport::complete_at(const Agent& agent, const Request& request, Time time) {
  Message& notice = engine_.new_message(
      {.envelope = {.source = request.rank}, .line = request.line, .send = request.id});
  leave_notice(agent, notice, work_done, time - agent.clock);
}

[[gnu::flatten]] void Transport::enter_network(MessageId id) {
  Message& message = engine_.messages[id];
  const Packet& packet = *message.packet;
  const MpiConfig& mpi = engine_.config.mpi;
  const bool is_shared = mpi.control_channel == ControlChannel::shared;
  const bool queues_as_data = packet.is_data || is_shared;
  const bool is_fetched = message.carried > engine_.config.nic.inline_limit;
  const IdlePassage passage = engine_.network.send({
      .source = port_of(engine_.localities[writer_of(message)]),
      .destination = port_of(engine_.localities[reader_of(message)]),
      .bytes = message.carried + mpi.header_size,
      .lane = queues_as_data ? Lane::data : Lane::control,
      .token = id,
      .on_delivered = is_fetched ? add_fetch_latency_ : leave_network_,
      .on_sent = packet.completes_send ? on_sent_ : EventQueue::Handler::none,
      .buffer = mpi.socket_buffer,
  });

  message.latency = passage.latency + (is_fetched ? engine_.config.nic.fetch_latency : Time());
  message.serialisation = passage.serialisation;
  const Time start = queues_as_data ? start_behind_own_data(message) : engine_.events.now();
  message.arrival = start + message.latency + passage.serialisation;
  if (message.has_uncounted_hops) engine_.tally.count_hops(message, passage.hops);
  message.has_uncounted_hops = false;
  if (packet.is_envelope() || is_shared)
    order_.join(message, is_fetched || !queues_as_data || !network_keeps_order_);
  engine_.notify(&Observer::entered_network, message, engine_.events.now());
}

Time Transport::start_behind_own_data(const Message& message) {
  Stream& stream = streams_[writer_of(message)];
  if (stream.peer != reader_of(message)) stream = {.peer = reader_of(message)};
  return stream.idle_nic.reserve(engine_.events.now(), message.serialisation);
}

void Transport::on_sent(MessageId id) {
  Message& message = engine_.messages[id];
  Agent nic = engine_.progress.nic_taking(message, writer_of(message));
  Message& copy = engine_.new_message(message);
  copy.delays.contention += std::max(Time(), nic.clock + message.latency - message.arrival);
  Turn(engine_, nic, copy).take([](Turn& turn) { turn.complete_send(); });
}

// Fetches overlap each other, so it comes to the same to add the delay at the far end.
void Transport::add_fetch_latency(MessageId id) {
  engine_.events.schedule(engine_.events.now() + engine_.config.nic.fetch_latency, leave_network_,
                          id);
}

[[gnu::flatten]] void Transport::leave_network(MessageId id) {
  Message& message = engine_.messages[id];
  if (message.is_in_order) {
    order_.leave(message, [&](Message& next) { deliver(next); });
  } else {
    deliver(message);
  }
}

void Transport::deliver(Message& message) {
  const Time now = engine_.events.now();
  const Time contention = std::max(Time(), now - message.arrival);
  message.delays.contention += contention;
  message.arrival = now;
  engine_.notify(&Observer::left_network, message, now, contention);
  ++arrivals_;
  engine_.progress.arrive(message);
}

void Transport::cross_shared_memory(MessageId id) {
  ++arrivals_;
  engine_.progress.arrive(engine_.messages[id]);
}

void Transport::deliver_notice(MessageId id) {
  ++arrivals_;
  engine_.progress.leave_for_software(engine_.messages[id]);
}

}  // namespace tryst
