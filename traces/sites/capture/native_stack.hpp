#pragma once

#include <cstdint>
#include <vector>

#include "workload/call_stack.hpp"

namespace tryst::stacks {

/// A return address, and where on the stack it was saved.
struct ReturnAddress {
  const std::uintptr_t* place = nullptr;
  std::uintptr_t value = 0;

  bool is_in_place() const { return *place == value; }
};

struct NativeStack {
  /// The program's innermost frames, as modules and offsets.
  std::vector<Frame> frames;
  /// Those of these frames and of the libraries' below them.
  std::vector<ReturnAddress> returns;
  /// The place of the return address into the first of `frames`. It is never null.
  const std::uintptr_t* into_caller = nullptr;
  /// Then the frames are the interpreter's, and there are none.
  bool is_from_python = false;
};

/// This thread's stack, beyond the frame at the address `depth`.
NativeStack unwind_above(std::uintptr_t depth);

}  // namespace tryst::stacks
