#pragma once

#include <map>
#include <utility>
#include <vector>

#include "traces/trace.hpp"

namespace tryst::trace {

/// Works out, from what each rank says of its own communicators, which of them are the same one.
class CommunicatorBuilder {
 public:
  explicit CommunicatorBuilder(Rank ranks) : calls_(ranks) {}

  /// Takes each rank's events in order.
  void note(Rank rank, const Event& event);

  /// Fills in the trace's communicators, and those of each rank. One whose creation a rank was cut
  /// short of is left out. Throws an InputError with no location.
  void build(Trace& trace);

 private:
  struct Call {
    CommNumber parent = 0;
    Creation creation;
  };

  void plan_opening_splits(Trace& trace) const;
  void create(Trace& trace, CommId parent);

  /// For each rank, in reverse order once building starts.
  std::vector<std::vector<Call>> calls_;
  /// By members and colour: the number that each rank has for it.
  std::map<std::pair<std::vector<Rank>, std::int32_t>, std::map<Rank, CommNumber>> declared_;
};

/// What the executors take for a creation.
Membership membership_of(const Creation& creation);

}  // namespace tryst::trace
