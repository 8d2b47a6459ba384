#pragma once

#include <map>
#include <vector>

#include "programs/channel/records.hpp"
#include "workload/program.hpp"

namespace tryst::live {

/// Gives the ranks that declare a communicator the same one. Those that have the same members are
/// told apart by their order.
class Declarations {
 public:
  explicit Declarations(const RunContext& context) : context_(context) {}

  CommId declare(Rank rank, const record::Declare& wanted) {
    if (wanted.twin_of != CommId::none) {
      const auto [twin, is_new] = twins_.try_emplace(wanted.twin_of);
      if (is_new)
        twin->second = context_.declare(members_of((*context_.communicators)[wanted.twin_of]));
      return twin->second;
    }
    Series& series = by_members_[wanted.members];
    const std::size_t nth = series.taken[rank]++;
    if (nth == series.made.size()) series.made.push_back(context_.declare(wanted.members));
    return series.made[nth];
  }

 private:
  struct Series {
    std::vector<CommId> made;
    std::map<Rank, std::size_t> taken;
  };

  const RunContext& context_;
  std::map<CommId, CommId> twins_;
  std::map<std::vector<Rank>, Series> by_members_;
};

}  // namespace tryst::live
