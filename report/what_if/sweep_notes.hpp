#pragma once

#include <string>
#include <vector>

#include "study/sweep/sweep.hpp"

namespace tryst {

/// What a reader must know of some runs, beside their times: a warning, or that an algorithm gave
/// way to another.
struct SweepNote {
  std::string text;
  /// The algorithm that ran in the other's place.
  std::string fallback;
  /// False for a warning that every finished run has.
  bool tells_runs_apart = true;
};

struct SweepNotes {
  /// Each once.
  std::vector<SweepNote> all;
  /// By point: positions in `all`.
  std::vector<std::vector<std::size_t>> of_run;
};

SweepNotes notes_on(const Sweep& sweep);

}  // namespace tryst
