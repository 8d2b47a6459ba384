#include "protocols/wire/endpoint.hpp"

namespace tryst {
namespace {

const PacketType send_notice{.name = "send completion",
                             .to = Side::sender,
                             .reader = PacketType::Reader::flag,
                             .on_read = [](Endpoint& here) { here.complete_send(); }};

const PacketType receive_notice{.name = "receive completion",
                                .on_read = [](Endpoint& here) { here.complete_receive(); }};

}  // namespace

void Endpoint::complete_send() {
  if (processor_.is_nic()) {
    means_.transport.leave_notice(processor_, message_, send_notice);
  } else {
    means_.requests.complete(processor_, request(Side::sender), message_.delays);
  }
}

void Endpoint::complete_receive() {
  if (processor_.is_nic()) {
    means_.transport.leave_notice(processor_, message_, receive_notice);
    return;
  }
  Request& receive = request(Side::receiver);
  if (message_.was_unexpected && message_.protocol().buffers_unexpected) {
    means_.memory.copy(processor_, message_.bytes, config().mpi.copy_bandwidth);
  }
  if (receive.is_strided || receive.is_on_gpu) [[unlikely]] {
    receive.is_on_gpu ? deliver_to_gpu(receive) : pack();
  }
  means_.requests.complete(processor_, receive, message_.delays);
}

void Endpoint::register_buffer(Side side) {
  if (!processor_.is_nic() && !message_.is_within_node) {
    means_.memory.register_buffer(processor_, request(side));
  }
}

void Endpoint::copy_from_peer() {
  const Rank source = message_.envelope.source;
  const Rank peer = processor_.rank == source ? message_.destination : source;
  means_.memory.copy_between_processes(processor_, message_.bytes, {peer, message_.age});
}

/// The line comes from as far away as the header did.
void Endpoint::wait_for_cache_line() {
  const Time cost = config().shared_memory.fetch_cost;
  if (cost == Time()) return;
  const double stretch = means_.memory.remoteness(message_.envelope.source, message_.destination);
  means_.cpus.spend(processor_, cost.scaled(stretch), Reason::copying);
}

void Endpoint::copy_through_shared_buffer(Bytes bytes) {
  if (message_.is_within_node) {
    means_.memory.copy(processor_, bytes, config().shared_memory.copy_bandwidth,
                       {message_.envelope.source, BufferAge::just_written});
  } else if (!config().mpi.eager_copy_bandwidth.is_unlimited() && !processor_.is_nic()) {
    means_.memory.copy(processor_, bytes, config().mpi.eager_copy_bandwidth);
  }
}

}  // namespace tryst
