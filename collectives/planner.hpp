#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "collectives/buffers.hpp"
#include "collectives/selection/choice.hpp"
#include "collectives/selection/config.hpp"
#include "workload/collective_call.hpp"
#include "workload/communicator.hpp"
#include "workload/operation.hpp"
#include "workload/schedule.hpp"

namespace tryst {

/// As a call's algorithm: the runner calls the MPI library's own collective, and a planner asks
/// its selection table.
inline constexpr std::string_view library_algorithm = "library";

/// Turns the collective calls of one run into schedules.
class Planner {
 public:
  /// `localities` is indexed by world rank, and outlives the planner.
  Planner(const CollectiveConfig& config, std::span<const Locality> localities);
  ~Planner();

  /// The part of `rank`, a rank of `comm`. The call, the communicator and the planner must outlive
  /// the schedule. Throws an InputError with no location.
  Schedule plan(const CollectiveCall& call, const Communicator& comm, Rank rank,
                Form form = Form::blocking);

  /// The room that the same schedule needs. This goes through all its steps.
  BufferSizes buffer_sizes(const CollectiveCall& call, const Communicator& comm, Rank rank);

  /// Whether the switches reduce the call, which messages between ranks cannot express.
  bool uses_switches(const CollectiveCall& call, const Communicator& comm, Form form);

  /// Each distinct choice so far.
  std::vector<AlgorithmChoice> choices() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tryst
