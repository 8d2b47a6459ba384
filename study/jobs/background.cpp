#include "study/jobs/background.hpp"

#include <algorithm>

namespace tryst {

BackgroundTraffic::BackgroundTraffic(const BackgroundLoad& load, const std::vector<NodeId>& nodes,
                                     Network& network, EventQueue& events, std::uint64_t seed)
    : size_(load.message_size),
      period_(std::max(load.message_size / load.rate, 1_ns)),
      nodes_(nodes),
      under_way_(nodes.size()),
      network_(network),
      events_(events),
      random_(seed, nodes.size()),
      on_tick_(events.add_handler<&BackgroundTraffic::tick>(this)),
      on_delivered_(events.add_handler<&BackgroundTraffic::deliver>(this)) {
  for (std::uint32_t sender = 0; sender < nodes.size(); ++sender) {
    events.schedule(events.now() + period_.scaled(random_.fraction()), on_tick_, sender);
  }
}

void BackgroundTraffic::tick(std::uint32_t sender) {
  constexpr int most_under_way = 4;
  if (events_.now() > end_) return;
  events_.schedule(events_.now() + period_, on_tick_, sender);
  if (under_way_[sender] == most_under_way) return;
  ++under_way_[sender];
  const std::size_t receiver = (sender + 1 + random_.below(nodes_.size() - 1)) % nodes_.size();
  network_.send({.source = {nodes_[sender]},
                 .destination = {nodes_[receiver]},
                 .bytes = size_,
                 .token = sender,
                 .on_delivered = on_delivered_});
}

void BackgroundTraffic::deliver(std::uint32_t sender) { --under_way_[sender]; }

}  // namespace tryst
