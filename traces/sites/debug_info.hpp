#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "workload/call_stack.hpp"

struct Dwfl;
struct Dwfl_Module;

namespace tryst::trace {

/// The symbols and debugging information of one executable or library, read with libdw.
class DebugInfo {
 public:
  /// A file that is missing, or is no program, has none.
  explicit DebugInfo(const std::string& path);

  /// The source of the call that returns to `offset`: a frame for each function that is inlined
  /// there, the innermost first. Without debugging information, one with the function alone.
  /// Without a symbol, none.
  std::vector<Frame> frames_at(std::uint64_t offset) const;

 private:
  std::unique_ptr<Dwfl, void (*)(Dwfl*)> session_;
  Dwfl_Module* module_ = nullptr;
};

}  // namespace tryst::trace
