#include "mapping/readers/seat_book.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {

SeatBook::SeatBook(std::int32_t ranks, Seating seating, const Topology& topology)
    : ranks_per_node_(seating.ranks_per_node),
      topology_(&topology),
      room_(topology.node_count(), outside),
      placement_(ranks, {nowhere}) {
  for (const NodeId node : seating.nodes) room_[node] = ranks_per_node_;
}

void SeatBook::seat(std::int64_t rank, NodeId node, std::optional<std::string_view> slot) {
  if (rank < 0 || rank >= ranks()) {
    throw InputError(
        fmt::format("there is no rank {}: the job has {}", rank, counted(ranks(), "rank")));
  }
  if (placement_[rank].node != nowhere)
    throw InputError(fmt::format("rank {} is placed twice", rank));
  if (room_[node] == outside) {
    throw InputError(
        fmt::format("rank {} is on {}, outside the allocation", rank, topology_->node_name(node)));
  }
  if (room_[node] == 0) {
    throw InputError(fmt::format("rank {} overfills {}, which has room for {} (see --ppn)", rank,
                                 topology_->node_name(node), counted(ranks_per_node_, "rank")));
  }
  --room_[node];
  ++seated_;
  placement_[rank] = {node, slot ? claim(rank, node, *slot) : 0};
}

void SeatBook::seat_next(NodeId node, std::optional<std::string_view> slot) {
  if (is_full()) throw InputError("one line too many: the job has " + counted(ranks(), "rank"));
  seat(seated_, node, slot);
}

std::int32_t SeatBook::claim(std::int64_t rank, NodeId node, std::string_view slot) {
  const std::int64_t number = to_integer(slot).value_or(-1);
  if (number < 0 || number >= slots_) {
    throw InputError(
        fmt::format("\"{}\" is not a slot from 0 to {} (see --ppn)", slot, slots_ - 1));
  }
  const auto claimed = static_cast<std::int32_t>(number);
  if (const std::int64_t* holder = holders_.find(pair_key(node, claimed))) {
    throw InputError(fmt::format("ranks {} and {} both have slot {} of {}", *holder, rank, claimed,
                                 topology_->node_name(node)));
  }
  holders_[pair_key(node, claimed)] = rank;
  return claimed;
}

Placement SeatBook::finish() {
  if (seated_ < ranks()) {
    throw InputError(
        fmt::format("the file ends with no line for rank {}: the job has {}",
                    std::ranges::find(placement_, nowhere, &Seat::node) - placement_.begin(),
                    counted(ranks(), "rank")));
  }
  if (holders_.size() == 0) renumber_slots(placement_);
  return std::move(placement_);
}

}  // namespace tryst
