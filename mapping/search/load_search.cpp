#include "mapping/search/load_search.hpp"

#include <algorithm>

#include "mapping/search/anneal.hpp"

namespace tryst::mapper {

/// The sum of the loads' eighth powers. The heaviest links dominate it, yet unlike their maximum it
/// rewards relieving one of several.
class LoadBalancer::Cost {
 public:
  Cost(const LoadBalancer& owner, const Assignment& assignment)
      : owner_(&owner), loads_(owner.weights_.size()), shifts_(owner.weights_.size()) {
    for (const std::int32_t site : assignment) nodes_.push_back(node_at(site));
    for (std::int32_t rank = 0; rank < std::ssize(nodes_); ++rank) {
      for (const TrafficMatrix::Entry& entry : owner.traffic_of_[rank]) {
        if (entry.source == rank) shift(entry, 1);
      }
    }
    loads_.swap(shifts_);
  }

  double change(const Move& move, double /*tolerance*/) {
    shifted_.clear();
    pending_.clear();
    shift_traffic_of(move, -1);
    seat(move, move.to, move.from);
    shift_traffic_of(move, 1);
    seat(move, move.from, move.to);

    double change = 0;
    for (const LinkId link : shifted_) {
      const std::int64_t shift = std::exchange(shifts_[link], 0);
      if (shift == 0) continue;
      change += penalty(link, loads_[link] + shift) - penalty(link, loads_[link]);
      pending_.emplace_back(link, shift);
    }
    return change;
  }

  void accept(const Move& move) {
    seat(move, move.to, move.from);
    for (const auto& [link, shift] : pending_) loads_[link] += shift;
  }

  std::int64_t steps_per_move() const { return owner_->steps_per_move_; }

 private:
  NodeId node_at(std::int32_t site) const {
    return owner_->problem_.sites.distances().key(site).node;
  }

  double penalty(LinkId link, std::int64_t bytes) const {
    const double load = static_cast<double>(bytes) * owner_->weights_[link];
    const double fourth = (load * load) * (load * load);
    return fourth * fourth;
  }

  void seat(const Move& move, std::int32_t rank_site, std::int32_t other_site) {
    nodes_[move.rank] = node_at(rank_site);
    if (move.other != nobody) nodes_[move.other] = node_at(other_site);
  }

  void shift_traffic_of(const Move& move, int sign) {
    for (const auto& entry : owner_->traffic_of_[move.rank]) shift(entry, sign);
    if (move.other == nobody) return;
    for (const auto& entry : owner_->traffic_of_[move.other]) {
      if (entry.source != move.rank && entry.destination != move.rank) shift(entry, sign);
    }
  }

  void shift(const TrafficMatrix::Entry& entry, int sign) {
    if (nodes_[entry.source] == nodes_[entry.destination]) return;
    owner_->topology_.route(nodes_[entry.source], nodes_[entry.destination], route_);
    for (const LinkId link : route_) {
      if (!owner_->topology_.joins_switches(link)) continue;
      if (shifts_[link] == 0) shifted_.push_back(link);
      shifts_[link] += sign * entry.bytes.count();
    }
  }

  const LoadBalancer* owner_;
  std::vector<NodeId> nodes_;
  std::vector<std::int64_t> loads_;
  /// What a move would add to each link, and the links where that may not be zero.
  std::vector<std::int64_t> shifts_;
  std::vector<LinkId> shifted_;
  /// The same, gathered for `accept`.
  std::vector<std::pair<LinkId, std::int64_t>> pending_;
  Route route_;
};

LoadBalancer::LoadBalancer(const Problem& problem, const TrafficMatrix& traffic,
                           const Topology& topology, const std::vector<double>& weights)
    : problem_(problem),
      topology_(topology),
      weights_(weights),
      traffic_of_(traffic.ranks),
      steps_per_move_(1 + 2 * std::ssize(traffic.entries) / traffic.ranks) {
  for (const TrafficMatrix::Entry& entry : traffic.entries) {
    if (entry.source == entry.destination) continue;
    traffic_of_[entry.source].push_back(entry);
    traffic_of_[entry.destination].push_back(entry);
  }
}

Assignment LoadBalancer::balance(const Assignment& start, double start_heat, Lane& lane) const {
  return anneal(problem_, start, Cost(*this, start), start_heat, lane);
}

}  // namespace tryst::mapper
