#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "tests/support/support.hpp"
#include "tests/topology/machines.hpp"
#include "topology/network/models.hpp"

namespace tryst {

/// At 1 GB/s, a byte takes a nanosecond.
inline constexpr Rate gigabyte{1e9};

inline NetworkConfig plain_network(NetworkModel model, RoutingKind routing = RoutingKind::minimal) {
  return {.model = model,
          .routing = routing,
          .latency = 1_us,
          .hop_latency = 100_ns,
          .link_bandwidth = gigabyte,
          .injection_bandwidth = gigabyte};
}

struct Message {
  NodeId from = 0;
  NodeId to = 0;
  Bytes bytes;
  Time at;
  Lane lane = Lane::data;
  Bytes buffer;
  std::int32_t slot = 0;
};

/// Sends messages over a network until nothing is left to happen.
class Traffic {
 public:
  Traffic(const TopologyConfig& machine, const NetworkConfig& config, std::vector<Message> messages)
      : sent(messages.size(), Time::max()),
        delivered(sent),
        passages(messages.size()),
        topology_(make_topology(machine)),
        network_(make_network(*topology_, config, events_, 1)),
        messages_(std::move(messages)) {
    const auto on_start = events_.add_handler<&Traffic::start>(this);
    for (std::uint32_t i = 0; i < messages_.size(); ++i)
      events_.schedule(messages_[i].at, on_start, i);
    events_.run();
  }

  Time end() const { return std::ranges::max(delivered); }
  const Network& network() const { return *network_; }

  std::vector<Time> sent;
  std::vector<Time> delivered;
  std::vector<IdlePassage> passages;

 private:
  void start(std::uint32_t i) {
    const Message& message = messages_[i];
    passages[i] = network_->send({{message.from, message.slot},
                                  {message.to, message.slot},
                                  message.bytes,
                                  message.lane,
                                  i,
                                  on_delivered_,
                                  on_sent_,
                                  message.buffer});
  }

  void note_sent(std::uint32_t i) { EXPECT_EQ(std::exchange(sent[i], events_.now()), Time::max()); }

  void note_delivered(std::uint32_t i) {
    EXPECT_NE(sent[i], Time::max());
    EXPECT_EQ(std::exchange(delivered[i], events_.now()), Time::max());
  }

  EventQueue events_;
  EventQueue::Handler on_sent_ = events_.add_handler<&Traffic::note_sent>(this);
  EventQueue::Handler on_delivered_ = events_.add_handler<&Traffic::note_delivered>(this);
  std::unique_ptr<Topology> topology_;
  std::unique_ptr<Network> network_;
  std::vector<Message> messages_;
};

/// Each node sends to the one that `destination` gives, unless that is itself.
std::vector<Message> one_from_each(NodeId nodes, Bytes bytes, auto destination) {
  std::vector<Message> messages;
  for (NodeId node = 0; node < nodes; ++node) {
    if (const NodeId to = destination(node); to != node) messages.push_back({node, to, bytes});
  }
  return messages;
}

inline std::vector<Message> random_permutation(NodeId nodes, Bytes bytes, std::uint64_t seed) {
  std::vector<NodeId> order(nodes);
  std::iota(order.begin(), order.end(), 0);
  Random(seed).shuffle(std::span(order));
  return one_from_each(nodes, bytes, [&](NodeId node) { return order[node]; });
}

inline std::vector<Message> all_to_all(NodeId nodes, Bytes bytes) {
  std::vector<Message> messages;
  for (NodeId from = 0; from < nodes; ++from) {
    for (NodeId step = 1; step < nodes; ++step)
      messages.push_back({from, (from + step) % nodes, bytes});
  }
  return messages;
}

}  // namespace tryst
