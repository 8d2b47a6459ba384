#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "programs/run/parcel_keeper.hpp"
#include "workload/program.hpp"

namespace tryst::live {

/// Takes each collective's data from the ranks that give it to those that want it. When the
/// simulator lets a rank's call complete, all that it depends on have made theirs. A result that
/// ranks share is made once, by the first that needs it.
class CollectiveData {
 public:
  /// Has the rank do task::Combine.
  using Combine =
      std::function<HeldParcel(Rank rank, RequestSlot slot, std::vector<Parcel> inputs)>;

  CollectiveData(const Communicators& communicators, const SourceMap& source, Combine combine)
      : communicators_(communicators), source_(source), combine_(std::move(combine)) {}

  /// Throws an InputError if the ranks name different operations.
  void enter(Rank rank, const op::Collective& call, std::uint8_t reduction, HeldParcel data,
             std::uint32_t line);
  /// What the rank gets, if the slot is a collective's.
  std::vector<HeldParcel> leave(Rank rank, RequestSlot slot);

 private:
  struct Contribution {
    HeldParcel data;
    /// Where the block for each rank ends, if they differ in size.
    std::vector<std::int64_t> ends;
  };

  struct Meeting {
    Rank first_rank = 0;
    std::uint32_t first_line = 0;
    std::uint8_t reduction = 0;
    Rank entered = 0;
    std::vector<Contribution> contributions;
    /// The one result or, of a scan, those of the first ranks.
    std::vector<HeldParcel> results;
  };

  struct Caller {
    Rank rank = 0;
    Rank member = 0;
    op::Collective call;
    std::shared_ptr<Meeting> meeting;
  };

  std::vector<HeldParcel> share_of(const Caller& caller);
  static HeldParcel block_for(const Caller& caller, const HeldParcel& data, Rank giver);
  HeldParcel result_for(const Caller& caller);
  HeldParcel prefix_for(const Caller& caller, Rank last);

  const Communicators& communicators_;
  const SourceMap& source_;
  Combine combine_;
  std::map<std::pair<Rank, CommId>, std::int64_t> calls_made_;
  /// Those that some rank has yet to enter, by communicator and number.
  std::map<std::pair<CommId, std::int64_t>, std::shared_ptr<Meeting>> open_;
  std::map<std::pair<Rank, RequestSlot>, Caller> callers_;
};

}  // namespace tryst::live
