#include "protocols/transport/nics.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "protocols/state/node_events.hpp"

namespace tryst {

Transfer Nics::transfer_of(const Packet& packet) const {
  const PacketType& type = packet.type();
  if (type.payload == Payload::slice) return transfer_between_gpus(packet);
  const bool is_shared = config_.mpi.control_channel == ControlChannel::shared;
  const Bytes carried = packet.carried(config_);
  const std::int32_t rail = type.payload == Payload::stripe ? packet.stripe().rail : 0;
  Time fetch_latency = carried > config_.nic.inline_limit ? config_.nic.fetch_latency : Time();
  if (type.is_envelope() && packet.envelope.is_collective())
    fetch_latency += config_.mpi.collective_latency;
  if (tree_.has_latencies())
    fetch_latency += affinity_.latency(packet.writer()) + affinity_.latency(packet.reader());
  return {.source = affinity_.port(packet.writer(), rail),
          .destination = affinity_.port(packet.reader(), rail),
          .bytes = carried + config_.mpi.header_size,
          .buffer = config_.mpi.socket_buffer,
          .fetch_latency = fetch_latency,
          .receiver = directory_.node_of(packet.reader()),
          .lane = type.is_data() || is_shared ? Lane::data : Lane::control,
          .is_ordered = type.is_envelope() || is_shared,
          .reports_sent = type.completes_send,
          .is_reported = is_measured(packet.line)};
}

/// NCCL takes the NIC that is nearest to each GPU, whichever MPI would.
Transfer Nics::transfer_between_gpus(const Packet& slice) const {
  const GpuNode& gpus = config_.gpu.node;
  const auto port_of = [&](Rank rank) {
    const Locality& at = directory_.locality(rank);
    return Port{at.node, gpus.nic_of(gpus.gpu_of(at))};
  };
  return {.source = port_of(slice.writer()),
          .destination = port_of(slice.reader()),
          .bytes = Bytes(slice.part),
          .receiver = directory_.node_of(slice.reader()),
          .is_ordered = true,
          .is_reported = is_measured(slice.line)};
}

std::uint16_t Nics::rails(const Packet& packet) const {
  constexpr std::int32_t most = std::numeric_limits<std::uint16_t>::max();
  return static_cast<std::uint16_t>(std::min({affinity_.nics_beside(packet.envelope.source),
                                              affinity_.nics_beside(packet.destination), most}));
}

IdlePassage Nics::idle_passage(const Packet& packet) const {
  if (packet.is_within_node) return {.latency = latency_within_node(packet)};
  const Transfer transfer = transfer_of(packet);
  IdlePassage passage = network_.idle().passage(transfer);
  passage.latency += transfer.fetch_latency;
  return passage;
}

void Nics::hand_over(const Processor& processor, Message& message) {
  Thread& main = nodes_.process_of(processor).main;
  // With its handle out, a peer may have the NIC send at any time.
  if (message.send != no_id) main.is_only_sender = false;
  if (main.is_only_sender) {
    scheduler_.run_early(processor.clock, [&] { inject(message); });
  } else {
    schedule_departure(processor, message);
  }
}

void Nics::schedule_departure(const Processor& processor, const Message& message) {
  scheduler_.schedule(processor.clock, node_event::departure, processor.process, message);
}

void Nics::schedule_delivery(Time time, const Message& message) {
  scheduler_.schedule(time, node_event::delivered, 0, Parcel::around(message));
}

[[gnu::flatten]] void Nics::inject(Message& message) {
  const Transfer transfer = transfer_of(message);
  const IdlePassage passage = network_.idle().passage(transfer);
  const Time start =
      transfer.lane == Lane::data
          ? start_behind_own_data(message.writer(), message.reader(), passage.serialisation)
          : scheduler_.now();
  message.arrival = start + passage.latency + passage.serialisation + transfer.fetch_latency;
  if (message.has_uncounted_hops) tally_.count_hops(message.bytes, passage.hops);
  message.has_uncounted_hops = false;
  observers_.notify<&Observer::entered_network>(message, scheduler_.now());
  network_.send(scheduler_, transfer, passage, Parcel::around(message));
}

Time Nics::start_behind_own_data(Rank writer, Rank reader, Time serialisation) {
  Process& process = nodes_.processes[directory_.index_of(writer)];
  if (std::exchange(process.stream_peer, reader) != reader) process.stream = {};
  return process.stream.reserve(scheduler_.now(), serialisation);
}

bool Nics::eject(const Message& message, Time last_byte) {
  const Time delivery = network_.eject(scheduler_.now(), transfer_of(message), last_byte);
  if (scheduler_.skip_to(delivery, node_event::delivered, 0)) return true;
  schedule_delivery(delivery, message);
  return false;
}

void Nics::stamp_arrival(Message& message) const {
  const Time now = scheduler_.now();
  const Time contention = std::max(Time(), now - message.arrival);
  message.delays.contention += contention;
  message.arrival = now;
  observers_.notify<&Observer::left_network>(message, now, contention);
}

Processor Nics::taking(const Message& message, Rank rank) const {
  const Processor nic{.clock = scheduler_.now(),
                      .rank = rank,
                      .process = directory_.index_of(rank),
                      .line = message.line,
                      .kind = Processor::Kind::nic};
  observers_.notify<&Observer::picked_up>(nic, message);
  return nic;
}

Processor Nics::serving(const Processor& host) const {
  const Processor nic{.clock = host.clock,
                      .rank = host.rank,
                      .process = host.process,
                      .line = host.line,
                      .kind = Processor::Kind::nic};
  observers_.notify<&Observer::follows>(nic, host);
  return nic;
}

}  // namespace tryst
