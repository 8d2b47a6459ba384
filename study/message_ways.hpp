#pragma once

#include <optional>
#include <string>

#include "machine/machine.hpp"
#include "mapping/placement.hpp"
#include "protocols/job_result.hpp"

namespace tryst {

/// The two ways that a message can take. A calibration measures each on its own.
struct MessageWays {
  bool within_nodes = false;
  bool between_nodes = false;
  /// Some buffers are, and some calls are NCCL's.
  bool on_gpus = false;
  bool by_nccl = false;
};

MessageWays ways_open_to(const Placement& placement);
MessageWays ways_taken(const Placement& placement, const JobResult& job);
/// Those with a measured value or a check.
MessageWays ways_measured(const Machine& machine);

/// Whether it has one node, or describes a node and no network. A calibration within a node leaves
/// the default machine's network in its file, which does not count.
bool is_one_computer(const Machine& machine);

/// A warning if messages take a network that the machine does not describe, or if it was
/// calibrated, but not on the one way that all messages take.
std::optional<std::string> unmeasured_way_warning(const Machine& machine, MessageWays taken);

}  // namespace tryst
