#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "sim/units.hpp"
#include "study/sweep/file_digests.hpp"

namespace tryst {

enum class RunStatus : std::uint8_t { done, deadlock, failed };

inline constexpr auto run_status_names =
    std::to_array<std::string_view>({"done", "deadlock", "failed"});

constexpr std::string_view name_of(RunStatus status) {
  return run_status_names[static_cast<std::size_t>(status)];
}

/// What came of one point of a sweep.
struct SweepRun {
  RunStatus status = RunStatus::done;
  Time time;
  /// The caller's record of a run that is done, and otherwise the error.
  std::string text;
  /// Those that it read, beyond the ones in its fingerprint.
  FileDigests files;
  /// The caller's drawing of the run, if one was made.
  std::string chart;

  bool is_done() const { return status == RunStatus::done; }
};

}  // namespace tryst
