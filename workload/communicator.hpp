#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/units.hpp"
#include "workload/rank.hpp"

namespace tryst {

enum class CommId : std::int32_t { none = -1, world = 0 };

/// What a rank sends to one neighbour in each neighbour collective.
struct GraphEdge {
  Rank destination = 0;
  Bytes bytes;
  /// Optional: a global id for each element. Equal ids from one source are the same value.
  std::vector<std::int64_t> values;
};

/// What one rank brings to the creation of communicators.
struct Membership {
  /// Ranks of one colour form a communicator, in order of key. A negative colour joins none.
  std::int32_t color = 0;
  std::int32_t key = 0;
  /// For a graph communicator, whose ranks keep their numbers.
  std::vector<GraphEdge> edges;
};

/// An ordered group of ranks, with their numbers in the world and, for a graph, their edges.
class Communicator {
 public:
  /// The world.
  explicit Communicator(Rank size) : size_(size) {}
  Communicator(CommId id, std::vector<Rank> world_ranks, std::vector<std::vector<GraphEdge>> edges);

  CommId id() const { return id_; }
  Rank size() const { return size_; }
  Rank to_world(Rank rank) const { return world_ranks_.empty() ? rank : world_ranks_[rank]; }
  /// The number here of a member, given its number in the world.
  Rank from_world(Rank world_rank) const {
    return world_ranks_.empty() ? world_rank : find_member(world_rank);
  }
  bool contains(Rank world_rank) const;

  std::span<const GraphEdge> edges_from(Rank rank) const;
  /// The ranks with an edge to `rank`, ascending, once for each edge.
  std::span<const Rank> sources_of(Rank rank) const;

 private:
  Rank find_member(Rank world_rank) const;

  CommId id_ = CommId::world;
  Rank size_;
  std::vector<Rank> world_ranks_;
  std::vector<Rank> by_world_rank_;
  std::vector<std::vector<GraphEdge>> edges_;
  std::vector<std::vector<Rank>> sources_;
};

/// In the world's numbers.
std::vector<Rank> members_of(const Communicator& comm);

/// The communicators of one run. The executor creates them, and the program reads them. One thread
/// at a time may create some while others read those that they have been told of.
class Communicators {
 public:
  explicit Communicators(Rank ranks) { segments_[0].emplace_back(ranks); }

  const Communicator& operator[](CommId id) const {
    if (id == CommId::world) return *segments_[0].data();
    const auto number = static_cast<std::uint32_t>(id) + 1;
    const auto segment = std::bit_width(number) - 1;
    return *(segments_[segment].data() + (number - (1U << segment)));
  }

  /// Takes the membership of each rank of `parent`, and returns the communicator that each joins.
  std::vector<CommId> create(CommId parent, std::span<const Membership> memberships);
  /// Of these world ranks, in this order.
  CommId add(std::vector<Rank> members, std::vector<std::vector<GraphEdge>> edges = {});

  /// The world ranks that are known to have died, in order of detection.
  std::span<const Rank> failed() const { return failed_; }
  void note_failed(Rank rank) { failed_.push_back(rank); }

 private:
  /// Each has room for twice as many as the last, so none ever moves.
  std::array<std::vector<Communicator>, 32> segments_;
  std::uint32_t count_ = 1;
  std::vector<Rank> failed_;
};

}  // namespace tryst
