#include "protocols/switches/switch_uplinks.hpp"

#include <algorithm>

#include "protocols/wire/endpoint.hpp"

namespace tryst {
namespace {

const Protocol in_switches{.name = "switch_reduction"};

const PacketType switches_sum{.name = "sum",
                              .on_read = [](Endpoint& here) { here.complete_receive(); }};

}  // namespace

const AggregationTree& SwitchUplinks::tree_of(CommId comm) {
  if (const auto known = trees_.find(comm); known != trees_.end()) return known->second;
  const Communicator& members = means_.communicators[comm];
  std::vector<NodeId> nodes(members.size());
  for (Rank rank = 0; rank < members.size(); ++rank)
    nodes[rank] = means_.directory.locality(members.to_world(rank)).node;
  std::ranges::sort(nodes);
  nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
  return trees_.try_emplace(comm, means_.network, nodes).first->second;
}

Request& SwitchUplinks::send(Processor& processor, Context context, Tag tag, Bytes bytes) {
  const ProtocolConfig& config = means_.config;
  const NetworkConfig& network = means_.network.config();
  const NodeId node = means_.directory.locality(processor.rank).node;
  const AggregationTree& tree = tree_of(context.comm);
  const auto [switches, links] = tree.branch(node);

  Request& request = means_.requests.create(processor, Request::Kind::aggregation);
  means_.cpus.spend(processor, config.mpi.send_overhead, Reason::overhead);
  if (is_measured(processor.line)) means_.tally.count_payload(in_switches.id, bytes);

  const Time serialisation =
      (bytes + config.mpi.header_size) / std::min(tree.rate(), means_.switches.bandwidth);
  const Time start = cables_[node].reserve(processor.clock, std::max(serialisation, network.gap));
  const Time fetch = bytes > config.nic.inline_limit ? config.nic.fetch_latency : Time();
  // The latency from NIC to NIC is spent half on the way up, and half on the way down.
  const Time way = means_.affinity.latency(processor.rank) + links;
  const Time up = way + network.latency / 2;
  const Time down = way + network.latency - network.latency / 2;

  Message message;
  message.envelope = {context, processor.rank, tag};
  message.bytes = bytes;
  message.destination = processor.rank;
  message.line = processor.line;
  message.receive = request.id;
  message.type_id = switches_sum.id;
  message.protocol_id = in_switches.id;
  message.arrival = start + fetch + serialisation + up + means_.switches.latency * switches;
  message.delays.both_called = processor.clock;
  if (means_.observers.are_watching()) {
    message.trace_id = means_.observers.new_trace_id();
    means_.observers.notify<&Observer::passed_on>(processor, message, bytes);
  }
  operands_.push_back({message, down, tree.nodes(), operands_sent_++});
  return request;
}

}  // namespace tryst
