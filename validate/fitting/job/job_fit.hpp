#pragma once

#include <span>
#include <vector>

#include "validate/fitting/costs/job_costs.hpp"

namespace tryst {

/// What a fit to whole jobs found for one way.
struct FittedValues {
  std::vector<Assignment> assignments;
  std::vector<Interval> intervals;
};

struct JobFit {
  FittedValues within_node;
  FittedValues between_nodes;
  /// The other rows showed that those which `may_be_half_trip` are.
  bool has_half_trips = false;

  FittedValues& of(Way way) { return way == Way::within_node ? within_node : between_nodes; }
};

/// A ping-pong of a CSV table is a round trip, but is easily copied from a benchmark that prints
/// half.
bool may_be_half_trip(const MeasuredCase& measured);

/// Whether some rows depend on the inside of a node, or on an algorithm that is not known.
/// Collectives leave many costs open, so they also need it to keep those near a preset's.
bool needs_job_fit(std::span<const Row> rows, const Machine& base);

/// Fits the costs of both ways, of the node and of the NICs together, in turn with the choice of
/// algorithms. It marks the rows that it used, and keeps some back for a check.
JobFit fit_jobs(const Machine& base, std::span<Row> rows);

}  // namespace tryst
