#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "traces/model/trace.hpp"
#include "traces/noise/core_sharing.hpp"

namespace tryst::trace {

/// What the recording computer added to a trace's compute: time in which a rank had lost its core,
/// or shared it, and lone spikes. Imbalance that lasts or recurs is the program's, and stays.
class Interruptions {
 public:
  /// Reads the trace twice.
  explicit Interruptions(const Trace& trace);

  /// Takes them out of the rank's event of that number.
  void remove(Rank rank, std::int64_t position, Event& event) const;

  const RemovedTime& total() const { return total_; }
  /// A full sentence, if so little ran on a core of its own that much may be left.
  std::optional<std::string> warning(const std::string& trace) const;

 private:
  /// What each would have taken on a core of its own. `share` is the rank's in the totals.
  std::vector<Time> settle(Rank rank, const std::vector<Stretch>& stretches, double share);

  CoreSharing sharing_;
  /// For each rank, in order: the events whose compute is not just what their own fields give.
  std::vector<std::vector<std::pair<std::int64_t, Time>>> corrections_;
  RemovedTime total_;
  /// Of the mean rank.
  double shared_s_ = 0;
};

/// Whether its compute was measured on a real computer.
bool has_real_clock(const Trace& trace);

/// A copy in memory, if it has any.
Trace without_interruptions(Trace trace);

}  // namespace tryst::trace
