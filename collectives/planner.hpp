#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "workload/collective_call.hpp"
#include "workload/communicator.hpp"
#include "workload/schedule.hpp"

namespace tryst {

struct CollectiveConfig {
  /// The table that picks an algorithm when a call names none: "mpich", "openmpi" or a file.
  std::string selection = "mpich";
};

/// An algorithm that a run used, and why.
struct AlgorithmChoice {
  CollectiveKind kind = CollectiveKind::barrier;
  Rank ranks = 0;
  Bytes size;
  std::string algorithm;
  std::string reason;
  /// The algorithm asked for did not apply.
  bool is_fallback = false;
};

/// Turns the collective calls of one run into schedules.
class Planner {
 public:
  /// `localities` is indexed by world rank, and outlives the planner.
  Planner(const CollectiveConfig& config, std::span<const Locality> localities);
  ~Planner();

  /// The part of `rank`, a rank of `comm`. The call, the communicator and the planner must outlive
  /// the schedule. Throws an InputError with no location.
  Schedule plan(const CollectiveCall& call, const Communicator& comm, Rank rank);

  /// Each distinct choice so far.
  std::vector<AlgorithmChoice> choices() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tryst
