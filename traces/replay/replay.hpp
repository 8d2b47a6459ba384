#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "traces/model/trace.hpp"
#include "workload/pattern.hpp"

namespace tryst::trace {

struct ReplayOptions {
  double compute_scale = 1;
  /// Replay a trace that was cut short, as far as it goes.
  bool partial = false;
  /// Leave in what the recording computer added to the compute.
  bool keeps_interruptions = false;
  /// By CollectiveKind. Empty leaves the choice to the machine's selection table.
  std::array<std::string, collective_names.size()> algorithms;
  /// For the algorithms that are named or, if none is, for every collective.
  int radix = 0;
  Bytes segment;
  PathOptions path;

  /// Scales the event's compute, and gives a call its path and a collective its algorithm.
  void apply(Event& event) const;
  void apply(Operation& operation) const;
};

/// For a workload that has sends of MPI, if the options ask for NCCL.
std::string sends_stay_with_mpi(std::string_view file);

/// From a command's -p options. Throws an InputError with no location.
ReplayOptions replay_options(const PatternParameters& parameters);

/// The trace, if all of it can be replayed. Of one that was cut short, the part that can be, if the
/// options ask for that. Throws InputError.
Trace replayable(Trace trace, const ReplayOptions& options);

/// An operation's line is its event's site or, in a trace with none, its event's number. Throws as
/// `replayable`.
Workload replay(Trace trace, const ReplayOptions& options = {});

}  // namespace tryst::trace
