#pragma once

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "programs/mpi/objects/object.hpp"
#include "workload/rank.hpp"

namespace tryst::mpi {

/// It never changes, so communicators share it.
class Group : public Object<Group> {
 public:
  static constexpr HandleTraits handles{HandleClass::group, mpi_group_null, mpi_err_group, "group"};

  explicit Group(std::vector<Rank> members) : members_(std::move(members)) {}

  static std::shared_ptr<Group> of(std::vector<Rank> members) {
    if (members.empty()) return Registry<Group>::at(mpi_group_empty).share();
    return std::make_shared<Group>(std::move(members));
  }

  /// Their ranks in the world.
  const std::vector<Rank>& members() const { return members_; }
  int size() const { return static_cast<int>(members_.size()); }
  bool contains(Rank world_rank) const { return rank_of(world_rank) != mpi_undefined; }

  /// Or mpi_undefined.
  int rank_of(Rank world_rank) const {
    if (world_rank < size() && members_[world_rank] == world_rank) return world_rank;
    const auto in_world = [this](int rank) { return members_[rank]; };
    if (by_world_rank_.empty()) {
      by_world_rank_.resize(members_.size());
      std::iota(by_world_rank_.begin(), by_world_rank_.end(), 0);
      std::ranges::sort(by_world_rank_, {}, in_world);
    }
    const auto rank = std::ranges::lower_bound(by_world_rank_, world_rank, {}, in_world);
    return rank != by_world_rank_.end() && members_[*rank] == world_rank ? *rank : mpi_undefined;
  }

  /// As MPI_Group_compare.
  int compare(const Group& other) const {
    if (members_ == other.members_) return mpi_ident;
    const auto is_there = [&](Rank member) { return other.contains(member); };
    return size() == other.size() && std::ranges::all_of(members_, is_there) ? mpi_similar
                                                                             : mpi_unequal;
  }

 private:
  std::vector<Rank> members_;
  mutable std::vector<int> by_world_rank_;
};

}  // namespace tryst::mpi
