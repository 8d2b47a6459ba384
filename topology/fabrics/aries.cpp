#include "topology/fabrics/dragonfly.hpp"
#include "topology/fabrics/fabrics.hpp"

namespace tryst {
namespace {

/// A group of Cray's Aries. A router has a green link to each other router of its chassis, and
/// black links to the router in the same slot of each other chassis.
class AriesGroup {
 public:
  explicit AriesGroup(const TopologyConfig& config)
      : chassis_(checked_count("chassis_per_group", {config.chassis_per_group})),
        slots_(checked_count("routers_per_chassis", {config.routers_per_chassis})),
        black_(checked_count("links_per_chassis_pair", {config.links_per_chassis_pair})) {
    checked_count("the number of links in a group", {chassis_, slots_.value(), black_});
  }

  int routers() const { return chassis_ * slots_.value(); }
  int ports() const { return green_ports() + (chassis_ - 1) * black_; }

  int neighbour(int router, int port) const {
    if (port < green_ports()) return at(router / slots_, other_at_index(port, router % slots_));
    return at(other_at_index((port - green_ports()) / black_, router / slots_), router % slots_);
  }

  int distance(int from, int to) const {
    return (from % slots_ == to % slots_ ? 0 : 1) + (from / slots_ == to / slots_ ? 0 : 1);
  }

  void route(int from, int to, std::int32_t choice, auto take) const {
    if (from % slots_ != to % slots_) take(from, index_among_others(to % slots_, from % slots_));
    if (from / slots_ != to / slots_) {
      const int bundle = index_among_others(to / slots_, from / slots_);
      take(at(from / slots_, to % slots_), green_ports() + bundle * black_ + choice % black_);
    }
  }

 private:
  int green_ports() const { return slots_.value() - 1; }
  int at(int chassis, int slot) const { return chassis * slots_.value() + slot; }

  int chassis_;
  Divisor slots_;
  int black_;
};

}  // namespace

std::unique_ptr<Fabric> make_aries(const TopologyConfig& config) {
  return std::make_unique<Dragonfly<AriesGroup>>(config, AriesGroup(config));
}

}  // namespace tryst
