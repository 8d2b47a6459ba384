#pragma once

#include <algorithm>
#include <limits>

#include "topology/config.hpp"
#include "topology/divisor.hpp"
#include "topology/fabric.hpp"

namespace tryst {

/// Numbers the others from 0, leaving out `self`.
constexpr int index_among_others(int other, int self) { return other > self ? other - 1 : other; }
constexpr int other_at_index(int index, int self) { return index >= self ? index + 1 : index; }

/// The nodes of a dragonfly with `routers` to hold them in each group.
Layout grouped_layout(const TopologyConfig& config, std::int64_t routers);

/// The global links of a dragonfly. A group deals them round its gateways, the switches that can
/// have one, so those to any one other group are on consecutive gateways.
class GlobalLinks {
 public:
  /// Gateways are numbered within their group.
  struct Crossing {
    LinkId id;
    std::int32_t exit;
    std::int32_t entry;
  };

  struct Ends {
    std::int32_t from_group;
    std::int32_t to_group;
    Crossing crossing;
  };

  /// The links take the ids from `first_id` up to `end_id()`.
  GlobalLinks(const TopologyConfig& config, std::int64_t gateways, LinkId first_id);

  LinkId first_id() const { return first_id_; }
  LinkId end_id() const { return first_id_ + groups_ * (groups_ - 1) * per_pair_; }
  Ends ends(LinkId id) const;

  Crossing crossing(std::int32_t from, std::int32_t to, std::int32_t which) const {
    return {first_id_ + from * (groups_ - 1) * per_pair_ + port(from, to) + which,
            (port(from, to) + which) % gateways_, (port(to, from) + which) % gateways_};
  }

  Crossing in_turn(std::int32_t from, std::int32_t to, std::int32_t choice) const {
    return crossing(from, to, choice % per_pair_);
  }

  /// The least `cost` of a crossing from one group to another.
  int least(std::int32_t from, std::int32_t to, auto cost) const {
    int best = std::numeric_limits<int>::max();
    for (std::int32_t i = 0; i < per_pair_; ++i) best = std::min(best, cost(crossing(from, to, i)));
    return best;
  }

  /// Consecutive values of `choice` take the crossings of least cost in turn.
  Crossing cheapest(std::int32_t from, std::int32_t to, std::int32_t choice, auto cost) const {
    if (per_pair_ == 1) return crossing(from, to, 0);
    const int best = least(from, to, cost);
    std::int32_t ties = 0;
    for (std::int32_t i = 0; i < per_pair_; ++i) ties += cost(crossing(from, to, i)) == best;
    for (std::int32_t i = 0, skip = choice % ties;; ++i) {
      if (cost(crossing(from, to, i)) == best && skip-- == 0) return crossing(from, to, i);
    }
  }

 private:
  std::int32_t port(std::int32_t group, std::int32_t peer) const {
    return index_among_others(peer, group) * per_pair_;
  }

  std::int32_t groups_;
  std::int32_t per_pair_;
  Divisor gateways_;
  LinkId first_id_;
};

}  // namespace tryst
