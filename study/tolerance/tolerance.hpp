#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "study/scenario.hpp"
#include "study/trust/trust.hpp"

// How much worse the network may be before a workload slows.
namespace tryst {

struct ToleranceRequest {
  ScenarioRequest scenario;
  /// Fractions of the time as given.
  std::vector<double> slowdowns{0.01, 0.02, 0.05};
  /// Further points for the curves.
  std::vector<Time> added_latencies;
  std::vector<double> bandwidth_fractions;
};

/// What one kind of change does. Its values are seconds of added latency, or fractions of the
/// bandwidth.
struct ToleranceCurve {
  struct Point {
    double value = 0;
    Time time;
  };

  struct SiteGrowth {
    CallSite site;
    /// Over all ranks.
    double added_s = 0;
    /// Of what all sites gain.
    double share = 0;
  };

  /// For each slowdown. Nothing if no such change causes it.
  std::vector<std::optional<double>> limits;
  /// From the machine as given to the worst.
  std::vector<Point> points;
  /// At the first limit, those whose time has grown most.
  std::vector<SiteGrowth> sites;
};

struct Tolerance {
  Scenario scenario;
  Time time;
  /// In rising order.
  std::vector<double> slowdowns;
  ToleranceCurve latency;
  ToleranceCurve bandwidth;
  Trust trust;
  std::vector<std::string> warnings;
};

/// `on_run` is called before each run, from one thread at a time. Throws InputError or
/// DeadlockError.
Tolerance find_tolerance(const ToleranceRequest& request, const std::function<void()>& on_run);

}  // namespace tryst
