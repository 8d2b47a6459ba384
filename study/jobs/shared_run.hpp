#pragma once

#include <optional>
#include <string>
#include <vector>

#include "study/jobs/background.hpp"
#include "study/scenario.hpp"

namespace tryst {

struct SharedRunRequest {
  /// They are given nodes in this order. All have the machine, seed and limits of the first.
  std::vector<ScenarioRequest> jobs;
  /// On all the nodes that no job has.
  std::optional<BackgroundLoad> background;
};

struct SharedJob {
  Scenario scenario;
  /// On the same nodes of an idle machine.
  Time alone;
  JobResult together;

  double slowdown() const {
    return alone == Time() ? 1 : together.time.seconds() / alone.seconds();
  }
};

struct SharedRun {
  std::vector<SharedJob> jobs;
  std::int64_t background_nodes = 0;
  std::vector<LinkLoad> busiest_links;
  std::vector<std::string> warnings;
};

/// Runs each job alone, then all at once from time zero. Throws InputError or DeadlockError.
SharedRun simulate_shared(const SharedRunRequest& request);

}  // namespace tryst
