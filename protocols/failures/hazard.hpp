#pragma once

#include <functional>
#include <string>
#include <vector>

#include "protocols/core/ids.hpp"
#include "protocols/failures/config.hpp"
#include "sim/event_queue.hpp"
#include "sim/random.hpp"
#include "workload/rank.hpp"

namespace tryst {

/// Decides who dies, and when: as planned, and at random.
class Hazard {
 public:
  /// `kill` tells whether the rank was still running. Throws InputError.
  Hazard(Engine& engine, std::function<bool(Rank)> kill, std::function<bool()> is_job_over);

  /// One for each planned failure that killed nothing.
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void strike_as_planned(std::uint32_t index);
  void strike_at_random(std::uint32_t token);
  void schedule_random();
  /// Tells whether a rank died.
  bool strike(const PlannedFailure& failure);

  Engine& engine_;
  std::function<bool(Rank)> kill_;
  std::function<bool()> is_job_over_;
  EventQueue::Handler at_random_;
  Random random_;
  /// Those of the job, ascending.
  std::vector<std::int32_t> nodes_;
  std::int64_t random_failures_ = 0;
  std::vector<std::string> warnings_;
};

}  // namespace tryst
