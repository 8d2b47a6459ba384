#pragma once

#include <set>
#include <string>

#include "protocols/state/thread.hpp"
#include "workload/operation.hpp"

namespace tryst {

/// Follows a shard's ranks into and out of the region that the run measures, and sums their time
/// there. It marks the line of a thread that is outside, and so all that the thread starts.
class RegionMeter {
 public:
  /// With no name it measures nothing.
  RegionMeter(const std::string& name, std::size_t ranks) : name_(name), ranks_(ranks) {}

  [[gnu::noinline]] void pass(Thread& main, const op::Region& call);
  /// The rank has finished or died.
  void finish(Thread& main);

  /// Its `finish` is the time spent inside.
  const RankResult& result_of(ProcessIndex process) { return ranks_[process].inside; }
  /// Adds its ranks' visits to those of other shards.
  void add_to(RegionResult& result) const;
  /// Of all the regions that its ranks have opened.
  const std::set<std::string>& names() const { return names_; }

 private:
  struct Stays {
    /// Less the rank's totals as it last entered, while it is inside.
    RankResult inside;
    std::int64_t visits = 0;
    Time start;
    Time end;
  };

  void enter(Thread& main);
  void leave(Thread& main);

  const std::string& name_;
  PerProcess<Stays> ranks_;
  std::set<std::string> names_;
};

}  // namespace tryst
