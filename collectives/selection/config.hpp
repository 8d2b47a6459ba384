#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "collectives/call/switch_reduction.hpp"
#include "workload/collective_call.hpp"
#include "workload/schedule.hpp"

namespace tryst {

/// One that a user of the library adds, and that a call can name.
struct OwnAlgorithm {
  CollectiveKind kind = CollectiveKind::barrier;
  std::string name;
  std::function<Schedule(const CollectiveCall&, Rank rank, Rank ranks)> generate;
};

struct CollectiveConfig {
  /// The table that picks an algorithm when a call names none: the name of a built-in one, a file,
  /// or the table's own lines.
  std::string selection = "mpich";
  /// If set, the file is not read.
  std::optional<std::string> selection_text;
  /// A library's variables that choose algorithms, each as "NAME=VALUE".
  std::vector<std::string> variables;
  /// In place of `selection` for calls on GPUs' buffers, if set.
  std::optional<std::string> gpu_selection;
  std::vector<OwnAlgorithm> own;
  SwitchReductionConfig switches;

  bool holds_table() const { return selection.find('\n') != std::string::npos; }
  /// For reports and errors.
  std::string selection_name() const { return holds_table() ? "collectives.selection" : selection; }
};

}  // namespace tryst
