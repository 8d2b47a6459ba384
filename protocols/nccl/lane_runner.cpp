#include "protocols/nccl/lane_runner.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "protocols/state/node_events.hpp"
#include "sim/error.hpp"

namespace tryst {
namespace {

constexpr std::string_view awaits_kernel = "that rank's GPU has not come to its part of the call";

const Protocol nccl_ll{.name = "nccl_ll", .unmatched_state = awaits_kernel};
const Protocol nccl_ll128{.name = "nccl_ll128", .unmatched_state = awaits_kernel};
const Protocol nccl_simple{.name = "nccl_simple", .unmatched_state = awaits_kernel};

const PacketType nccl_slice{
    .name = "slice", .payload = Payload::slice, .reader = PacketType::Reader::gpu};

bool is_transfer(const Step& step) {
  return step.kind == Step::Kind::send || step.kind == Step::Kind::recv;
}

}  // namespace

LaneRunner::LaneRunner(const Means& means, std::function<void(GpuLane&)> on_end)
    : means_(means), on_end_(std::move(on_end)), proxies_(means.nodes.size()) {}

const Protocol& LaneRunner::descriptor_of(nccl::Protocol protocol) {
  return *std::array{&nccl_ll, &nccl_ll128, &nccl_simple}[nccl::index_of(protocol)];
}

void LaneRunner::start(GpuLane lane) {
  const std::uint32_t id = lanes_.acquire();
  lanes_[id] = std::move(lane);
  sleep_until_clock(id);
}

void LaneRunner::sleep_until_clock(std::uint32_t id) {
  const Processor& gpu = lanes_[id].gpu;
  means_.scheduler.schedule(gpu.clock, node_event::gpu_lane, gpu.process, id);
}

void LaneRunner::arrive(const Slice& slice) {
  ReceivingEnd& end = receiving_[ConnectionKey::of(slice.message)];
  end.slices.push_back(slice);
  if (end.waiter != no_id) advance(std::exchange(end.waiter, no_id));
}

void LaneRunner::accept(const SlotCredit& credit) {
  SendingEnd& end = sending_[credit.connection];
  end.steps_taken -= credit.steps;
  if (end.waiter == no_id) return;
  GpuLane& lane = lanes_[end.waiter];
  lane.delays.both_called = std::max(lane.delays.both_called, credit.both_called);
  if (credit.both_called > lane.gpu.clock)
    means_.cpus.spend(lane.gpu, credit.both_called - lane.gpu.clock, Reason::late_receiver);
  advance(std::exchange(end.waiter, no_id));
}

void LaneRunner::advance(std::uint32_t id) {
  GpuLane& lane = lanes_[id];
  for (;; lane.pass = nullptr) {
    if (lane.pass == nullptr) lane.pass = lane.schedule.next();
    if (lane.pass != nullptr && !can_take_pass(id)) return;
    if (lane.gpu.clock > means_.scheduler.now()) return sleep_until_clock(id);
    if (lane.pass == nullptr) break;
    take_pass(lane);
  }
  lane.schedule = {};
  on_end_(lane);
  lanes_.release(id);
}

ConnectionKey LaneRunner::connection_of(const GpuLane& lane, const Step& step) const {
  const CommId comm = lane.context.comm;
  const Rank peer = means_.communicators[comm].to_world(step.peer);
  return step.kind == Step::Kind::send ? ConnectionKey{comm, lane.gpu.rank, peer, step.tag}
                                       : ConnectionKey{comm, peer, lane.gpu.rank, step.tag};
}

bool LaneRunner::can_take_pass(std::uint32_t id) {
  const GpuLane& lane = lanes_[id];
  for (const Step& step : lane.pass->steps) {
    if (!is_transfer(step)) continue;
    const ConnectionKey key = connection_of(lane, step);
    if (step.kind == Step::Kind::recv) {
      ReceivingEnd& end = receiving_[key];
      if (!end.slices.empty()) continue;
      end.waiter = id;
    } else {
      // Between nodes, each end has a buffer.
      const int room = nccl::buffer_steps * (leaves_node(key) ? 2 : 1);
      SendingEnd& end = sending_[key];
      if (end.steps_taken + lane.carriage.slice_steps <= room) continue;
      end.waiter = id;
    }
    means_.nodes.requests[lane.request].envelope.source =
        step.kind == Step::Kind::recv ? key.source : key.destination;
    return false;
  }
  return true;
}

void LaneRunner::take_pass(GpuLane& lane) {
  Processor& gpu = lane.gpu;
  const std::vector<Step>& steps = lane.pass->steps;
  const Bytes size = steps.front().bytes;
  gpu.clock = means_.scheduler.now();
  if (std::ranges::none_of(steps, is_transfer)) {
    return means_.cpus.spend(gpu, size * 2 / means_.config.gpu.memory_bandwidth, Reason::transfer);
  }

  const Time start = gpu.clock;
  const auto [latency, bandwidth] =
      means_.config.nccl.passes[nccl::index_of(lane.carriage.protocol_of(size))];
  Time end = start + size / bandwidth;
  for (const Step& step : steps) {
    if (step.kind == Step::Kind::recv) end = std::max(end, read_slice(lane, step));
  }
  means_.cpus.spend(gpu, latency, Reason::transfer);
  for (const Step& step : steps) {
    if (step.kind == Step::Kind::send) end = write_to_peer(lane, step, start, end);
  }
  means_.cpus.spend(gpu, end - start, Reason::transfer);
  for (const Step& step : steps) {
    if (step.kind == Step::Kind::recv) return_credit(lane, step);
    if (step.kind == Step::Kind::send && leaves_node(connection_of(lane, step)))
      hand_to_proxy(lane, step);
  }
}

Time LaneRunner::read_slice(GpuLane& lane, const Step& step) {
  const ConnectionKey key = connection_of(lane, step);
  std::vector<Slice>& slices = receiving_[key].slices;
  const auto [message, last_byte] = slices.front();
  slices.erase(slices.begin());
  if (message.bytes != step.bytes) {
    throw InputError(
        means_.source.where(lane.gpu.line),
        fmt::format("rank {} receives another size than rank {} sent at {}. NCCL has no tags: it "
                    "pairs the calls in their order, and their sizes must be equal",
                    key.destination, key.source, to_string(means_.source.where(message.line))));
  }
  means_.observers.notify<&Observer::picked_up>(lane.gpu, message);
  means_.observers.retire(message.trace_id);
  lane.delays.both_called = std::max(lane.delays.both_called, message.delays.both_called);
  lane.delays.contention = std::max(lane.delays.contention, message.delays.contention);

  const nccl::Protocol protocol = lane.carriage.protocol_of(step.bytes);
  if (message.is_within_node || !passes_host(protocol)) return last_byte;
  return means_.links.from_host(key.destination, wire_size(protocol, step.bytes), lane.gpu.clock)
      .end;
}

Message LaneRunner::slice_of(const GpuLane& lane, const Step& step) {
  const ConnectionKey key = connection_of(lane, step);
  const nccl::Protocol protocol = lane.carriage.protocol_of(step.bytes);
  Message message;
  message.envelope = {lane.context, key.source, key.channel};
  message.bytes = step.bytes;
  message.destination = key.destination;
  message.line = lane.gpu.line;
  message.part = static_cast<std::uint32_t>(wire_size(protocol, step.bytes).count());
  message.type_id = nccl_slice.id;
  message.protocol_id = descriptor_of(protocol).id;
  message.is_within_node = !leaves_node(key);
  message.is_offloaded = true;
  message.delays = lane.delays;
  sending_[key].steps_taken += lane.carriage.slice_steps;
  if (!is_measured(message.line)) return message;
  message.has_uncounted_hops = true;
  means_.tally.count_payload(message.protocol_id, message.bytes);
  means_.observers.notify<&Observer::sends>(key.source, key.destination, message.bytes);
  return message;
}

/// The lane's clock is one latency on from `start`, and so is all that the peer sees.
Time LaneRunner::write_to_peer(GpuLane& lane, const Step& step, Time start, Time end) {
  const ConnectionKey key = connection_of(lane, step);
  const nccl::Protocol protocol = lane.carriage.protocol_of(step.bytes);
  const Bytes on_wire = wire_size(protocol, step.bytes);
  if (leaves_node(key)) {
    if (!passes_host(protocol)) return end;
    return std::max(end, means_.links.to_host(key.source, on_wire, start).end);
  }
  const GpuLinks::Booking link = means_.links.between(key.source, key.destination, on_wire, start,
                                                      means_.config.nccl.link_bandwidth);
  const Time latency = lane.gpu.clock - start;
  Slice slice{slice_of(lane, step), std::max(end, link.end) + latency};
  Time& latest = sending_[key].latest;
  latest = slice.message.arrival =
      std::max(latest, protocol == nccl::Protocol::simple ? slice.last_byte : link.start + latency);
  means_.transport.pass_on(lane.gpu, slice.message);
  means_.scheduler.schedule(latest, node_event::gpu_slice, lane.gpu.process, slice);
  return std::max(end, link.end);
}

void LaneRunner::hand_to_proxy(GpuLane& lane, const Step& step) {
  const NcclConfig& config = means_.config.nccl;
  Message message = slice_of(lane, step);
  Processor nic = means_.nics.serving(lane.gpu);
  // Booked from the present: a long pass must not leave the proxy idle for the other lanes.
  const Time turn = proxies_[nic.process].reserve(means_.scheduler.now(), config.proxy_cost);
  nic.clock = std::max(nic.clock, turn) + config.proxy_cost;
  if (!passes_host(lane.carriage.protocol_of(step.bytes))) {
    nic.clock =
        means_.links.to_nic(nic.rank, Bytes(message.part), config.rdma_bandwidth, nic.clock);
    nic.clock += config.flush_latency;
  }
  Time& latest = sending_[ConnectionKey::of(message)].latest;
  latest = nic.clock = std::max(latest, nic.clock + config.proxy_latency);
  means_.transport.send(nic, message, nccl_slice);
}

void LaneRunner::return_credit(const GpuLane& lane, const Step& step) {
  const SlotCredit credit{connection_of(lane, step), lane.carriage.slice_steps,
                          lane.delays.both_called};
  if (!leaves_node(credit.connection)) {
    means_.scheduler.schedule(lane.gpu.clock, node_event::gpu_own_credit, lane.gpu.process, credit);
    return;
  }
  Packet back{.envelope = {.source = credit.connection.destination},
              .destination = credit.connection.source,
              .type_id = nccl_slice.id};
  means_.scheduler.send(means_.directory.node_of(back.destination),
                        lane.gpu.clock + means_.nics.idle_passage(back).latency,
                        node_event::gpu_credit, credit);
}

}  // namespace tryst
