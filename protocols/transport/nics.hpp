#pragma once

#include "network/network.hpp"
#include "protocols/config.hpp"
#include "protocols/state/directory.hpp"
#include "protocols/state/nodes.hpp"
#include "protocols/state/observer.hpp"
#include "protocols/state/tally.hpp"
#include "protocols/transport/nic_affinity.hpp"
#include "sim/kernel/scheduler.hpp"

namespace tryst {

/// Where packets meet the network. Envelopes between two ranks keep their order; on a shared
/// channel, all packets do.
class Nics {
 public:
  Nics(const ProtocolConfig& config, const Directory& directory, const NodeTree& tree,
       const NicAffinity& affinity, Network& network, Nodes& nodes, Scheduler& scheduler,
       Tally& tally, const Observers& observers)
      : config_(config),
        directory_(directory),
        tree_(tree),
        affinity_(affinity),
        network_(network),
        nodes_(nodes),
        scheduler_(scheduler),
        tally_(tally),
        observers_(observers) {}

  /// The packet is to leave at the processor's clock. A NIC takes its packets in order of time, so
  /// that is an event, unless there can be no earlier one.
  void hand_over(const Processor& processor, Message& message);
  /// The packet leaves its writer's node now.
  [[gnu::noinline]] void inject(Message& message);
  /// The packet's first byte is here. Tells whether it is delivered before anything else happens in
  /// the node, and has then moved the clock there. Otherwise its delivery is an event.
  bool eject(const Message& message, Time last_byte);
  /// The packet's last byte is in.
  void stamp_arrival(Message& message) const;

  /// What the packet would meet on an idle network, or in shared memory.
  IdlePassage idle_passage(const Packet& packet) const;
  /// Of those that share one, the ranks have the same.
  NicId nic_of(Rank rank) const { return network_.idle().nic(affinity_.port(rank)); }
  /// How many NICs the nodes at both ends have.
  std::uint16_t rails(const Packet& packet) const;
  Time latency_within_node(const Packet& packet) const {
    const Time least = config_.shared_memory.latency;
    if (!tree_.has_latencies()) return least;
    return least + tree_.latency(packet.envelope.source, packet.destination);
  }

  /// The NIC of a rank, as it takes up a message now.
  Processor taking(const Message& message, Rank rank) const;
  /// The NIC of the host's rank, as it takes up a command.
  Processor serving(const Processor& host) const;

 private:
  [[gnu::noinline]] void schedule_departure(const Processor& processor, const Message& message);
  [[gnu::noinline]] void schedule_delivery(Time time, const Message& message);
  Transfer transfer_of(const Packet& packet) const;
  [[gnu::noinline, gnu::cold]] Transfer transfer_between_gpus(const Packet& slice) const;
  /// On an idle network. Waiting behind one's own data to the same peer is not contention.
  Time start_behind_own_data(Rank writer, Rank reader, Time serialisation);

  const ProtocolConfig& config_;
  const Directory& directory_;
  const NodeTree& tree_;
  const NicAffinity& affinity_;
  Network& network_;
  Nodes& nodes_;
  Scheduler& scheduler_;
  Tally& tally_;
  const Observers& observers_;
};

}  // namespace tryst
