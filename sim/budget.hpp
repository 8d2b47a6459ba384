#pragma once

#include <chrono>
#include <exception>
#include <optional>

#include "sim/cancellation.hpp"
#include "sim/units.hpp"

namespace tryst {

struct BudgetSpent : std::exception {};

/// The real time that a study may take, from when this is made.
class Budget {
 public:
  Budget() = default;
  explicit Budget(Time length) : end_(Clock::now() + std::chrono::microseconds(length / 1_us)) {}

  bool is_limited() const { return end_.has_value(); }
  bool is_spent() const { return end_ && Clock::now() >= *end_; }
  /// Abandons the work under way, if the time is up or it is cancelled.
  void check() const {
    stop_if_cancelled();
    if (is_spent()) throw BudgetSpent();
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<Clock::time_point> end_;
};

}  // namespace tryst
