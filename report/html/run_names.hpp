#pragma once

#include <span>
#include <string>
#include <vector>

#include "study/timeline/recorded_run.hpp"

namespace tryst {

struct RunNames {
  /// The settings that the runs share: "64 ranks on 16 nodes · size=1MiB · seed 0".
  std::string common;
  /// For each of two runs, the settings in which it differs: "mapping random". Empty for one.
  std::vector<std::string> own;
};

/// The second run, if there is one, differs by the options in `versus`.
RunNames name_runs(std::span<const RecordedRun> runs, const std::string& versus);

}  // namespace tryst
