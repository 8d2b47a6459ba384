#pragma once

#include <cstdint>
#include <vector>

#include "sim/event_queue.hpp"
#include "sim/random.hpp"
#include "topology/ids.hpp"
#include "topology/network/network.hpp"

namespace tryst {

struct BackgroundLoad {
  /// What each node offers.
  Rate rate;
  Bytes message_size = 128_KiB;
};

/// The rest of a busy machine: nodes that send to each other at random, at a steady rate. A node
/// has only so many messages under way, so a congested network slows it.
class BackgroundTraffic {
 public:
  /// There are at least two nodes.
  BackgroundTraffic(const BackgroundLoad& load, const std::vector<NodeId>& nodes, Network& network,
                    EventQueue& events, std::uint64_t seed);

  /// The nodes start no message after `time`. They go on if it is put off before it comes.
  void run_until(Time time) { end_ = time; }

 private:
  void tick(std::uint32_t sender);
  void deliver(std::uint32_t sender);

  Bytes size_;
  Time period_;
  std::vector<NodeId> nodes_;
  std::vector<int> under_way_;
  Network& network_;
  EventQueue& events_;
  Random random_;
  EventQueue::Handler on_tick_;
  EventQueue::Handler on_delivered_;
  Time end_;
};

}  // namespace tryst
