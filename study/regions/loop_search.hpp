#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "workload/loops/loop_region.hpp"

namespace tryst {

/// The workload with its main loop as `loop_region`, unless it has a region of that name. A replay
/// is only read; any other workload is run once by `simulate`. Throws InputError if there is none.
Workload with_main_loop(Workload workload, Rank ranks,
                        const std::function<void(const Workload&)>& simulate);

/// A run's main loop.
struct LoopTime {
  std::int64_t steps = 0;
  Time time;
};

/// Finds and times the main loop of one rank within a run that is made anyway.
class LoopWatch {
 public:
  explicit LoopWatch(const Workload& workload) : calls_(workload.lines_repeat) {}

  /// As each of the rank's operations returns.
  void note(const Operation& operation, Time time);
  /// Nothing if there is none, or the rank made too many calls to keep.
  std::optional<LoopTime> loop() const;

 private:
  static constexpr std::size_t most_calls = 2'000'000;

  LoopCalls calls_;
  /// The start of the run, and then the return of each call.
  std::vector<Time> returns_{Time()};
};

}  // namespace tryst
