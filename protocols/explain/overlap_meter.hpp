#pragma once

#include <algorithm>
#include <vector>

#include "protocols/core/observer.hpp"

namespace tryst {

/// Measures how much of the time with a payload on the network its two ranks spend computing.
class OverlapMeter final : public Observer {
 public:
  explicit OverlapMeter(Rank ranks) : ranks_(ranks) {}

  double overlap() const { return communicating_s_ > 0 ? overlapped_s_ / communicating_s_ : 0; }

  void computes(Rank rank, Time start, Time end) override;
  void entered_network(const Message& message, Time now) override;
  void left_network(const Message& message, Time now, Time contention) override;

 private:
  struct RankState {
    /// The latest stretch of compute, and the sum of those before it.
    Time start;
    Time end;
    Time earlier;
    int payloads = 0;
    Time busy_since;
    Time computed_by_then;

    Time computed_by(Time time) const { return earlier + (std::clamp(time, start, end) - start); }
  };

  std::vector<RankState> ranks_;
  /// Sums over all ranks, which could pass the largest Time.
  double communicating_s_ = 0;
  double overlapped_s_ = 0;
};

}  // namespace tryst
