#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tryst {

/// One level of a call stack. It is captured as an address, and later resolved to its source.
struct Frame {
  /// The executable or library, and the return address as that file numbers it.
  std::string module;
  std::uint64_t offset = 0;

  std::string function;
  std::string file;
  std::int64_t line = 0;
  /// The function is so short that it may be only a wrapper.
  bool is_thin = false;

  friend auto operator<=>(const Frame&, const Frame&) = default;
};

/// How a program came to an MPI call.
struct CallStack {
  /// Such as "MPI_Send". Empty if the operation is to tell.
  std::string call;
  /// The innermost first.
  std::vector<Frame> frames;

  friend auto operator<=>(const CallStack&, const CallStack&) = default;
};

}  // namespace tryst
