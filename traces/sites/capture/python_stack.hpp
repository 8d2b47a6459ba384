#pragma once

#include <array>
#include <utility>
#include <vector>

#include "workload/call_stack.hpp"

namespace tryst::stacks {

/// The innermost frames of this thread in the Python interpreter of the process, if it has one of
/// version 3.9 or later. It holds the interpreter's lock, which mpi4py gives up around a call.
class PythonStack {
 public:
  /// Each frame's code object and line.
  using Identity = std::array<std::pair<void*, int>, 4>;

  PythonStack();
  PythonStack(const PythonStack&) = delete;
  PythonStack& operator=(const PythonStack&) = delete;
  ~PythonStack();

  const Identity& identity() const { return identity_; }
  /// It also keeps their code alive, so that no other stack can have the same identity.
  std::vector<Frame> frames() const;

 private:
  bool has_lock_ = false;
  int lock_state_ = 0;
  Identity identity_{};
};

}  // namespace tryst::stacks
