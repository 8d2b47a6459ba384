#pragma once

#include <deque>
#include <future>
#include <mutex>
#include <string>

#include "study/scenario.hpp"

namespace tryst {

/// Keeps the workloads last asked for, so that a trace is read once for many runs and threads.
class WorkloadCache {
 public:
  /// As `load_workload`. The limits must be the same in every request.
  Workload load(const ScenarioRequest& request);

 private:
  struct Entry {
    std::string name;
    PatternParameters parameters;
    std::shared_future<Workload> workload;
  };

  std::shared_future<Workload> find_or_add(const ScenarioRequest& request);

  std::mutex mutex_;
  std::deque<Entry> entries_;
};

}  // namespace tryst
