#pragma once

#include <vector>

#include "workload/loops/main_loop.hpp"
#include "workload/operation.hpp"

namespace tryst {

/// Whether the search for a loop counts it: it is a call, and no test or probe that may fail.
bool is_loop_call(const Operation& operation);

/// Gathers the operations of one rank's main thread for `find_main_loop`.
class LoopCalls {
 public:
  /// As `Workload::lines_repeat`.
  explicit LoopCalls(bool lines_repeat) : lines_repeat_(lines_repeat) {}

  /// Tells whether it has added a call.
  bool add(const Operation& operation);

  const std::vector<LoopCall>& calls() const { return calls_; }
  /// Of the CPU, before the call at that position, which may be the end.
  Time compute_before(std::size_t position) const {
    return position < calls_.size() ? computes_[position] : compute_;
  }

 private:
  bool lines_repeat_;
  /// Their compute includes what was given to the GPU.
  std::vector<LoopCall> calls_;
  std::vector<Time> computes_;
  /// Since the last call.
  Time compute_;
  Time launched_;
};

}  // namespace tryst
