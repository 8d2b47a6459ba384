#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "study/sweep/sweep.hpp"
#include "study/sweep/workload_cache.hpp"

namespace tryst {

/// Makes and draws the run at a point of a sweep. Threads may share it, unless the request reruns.
class PointRunner {
 public:
  using Progress = std::function<void(const RunProgress&)>;

  PointRunner(const SweepRequest& request, const SweepGrid& grid, const SweepCallbacks& callbacks,
              WorkloadCache& workloads)
      : request_(request), grid_(grid), callbacks_(callbacks), workloads_(workloads) {}

  /// Throws RealRunError if a program fails whose one run all points need.
  SweepRun outcome_at(std::size_t point, const Progress& on_progress);

  bool has_seen_a_crash() const { return has_seen_a_crash_; }

 private:
  void simulate_into(SweepRun& run, ScenarioRequest request, const Progress& on_progress);
  bool may_draw() const;
  std::optional<RecordingOptions> recording_for(const Scenario& scenario) const;

  const SweepRequest& request_;
  const SweepGrid& grid_;
  const SweepCallbacks& callbacks_;
  WorkloadCache& workloads_;
  std::atomic<bool> has_seen_a_crash_ = false;
};

}  // namespace tryst
