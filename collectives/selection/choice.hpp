#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "workload/collective_call.hpp"

namespace tryst {

/// An algorithm that a run used, and why.
struct AlgorithmChoice {
  CollectiveKind kind = CollectiveKind::barrier;
  Rank ranks = 0;
  /// The smallest vector or mean block for which it was chosen.
  Bytes size;
  std::string algorithm;
  std::string reason;
  /// The algorithm asked for did not apply.
  bool is_fallback = false;
  Bytes largest_size;
  /// Zero where the algorithm takes none.
  int radix = 0;
  Bytes segment;
  /// It ran as a part of another collective.
  bool is_inner = false;
  /// The call gave one, and the algorithm takes none.
  bool ignores_radix = false;
  bool ignores_segment = false;
  /// The algorithm is then a method, such as "ring_ll", and the radix the number of channels.
  bool is_nccl = false;
};

/// "chain k=2 segment=8KiB", as in a selection table. Zeros are left out.
std::string algorithm_label(std::string_view algorithm, int radix, Bytes segment);

/// The choices of several planners as those of one, in an order that does not depend on who called
/// first.
std::vector<AlgorithmChoice> merged(std::vector<AlgorithmChoice> choices);

/// A sentence for each `k` or `segment` without effect, unless a fall-back is the cause.
std::vector<std::string> ignored_options(const std::vector<AlgorithmChoice>& choices);

}  // namespace tryst
