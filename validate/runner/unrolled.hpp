#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "workload/schedule.hpp"

namespace tryst {

/// A stage, with its dependencies listed by step.
struct UnrolledStage {
  struct Links {
    std::uint32_t prerequisites = 0;
    std::vector<std::uint32_t> after_start;
    std::vector<std::uint32_t> after_finish;
  };

  std::vector<Step> steps;
  /// Empty if no step waits for another.
  std::vector<Links> links;
};

/// A schedule that is written out ahead of the timed region.
struct UnrolledSchedule {
  std::vector<UnrolledStage> stages;
  /// How far the steps reach into each Buffer.
  std::array<Bytes, 3> extents;
};

UnrolledSchedule unroll(Schedule schedule);

}  // namespace tryst
