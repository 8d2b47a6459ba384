#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "workload/call_stack.hpp"

// A call stack as text, in which form it is stored and passed between processes: a line with the
// call, and a line for each frame, whose fields are separated by tabs.
namespace tryst::trace {

inline std::string as_field(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, '?');
  return text;
}

inline std::string text_of(const CallStack& stack) {
  std::string text = as_field(stack.call) + '\n';
  for (const Frame& frame : stack.frames) {
    text += as_field(frame.module) + '\t' + std::to_string(frame.offset) + '\t' +
            as_field(frame.function) + '\t' + as_field(frame.file) + '\t' +
            std::to_string(frame.line) + (frame.is_thin ? "\t1\n" : "\t0\n");
  }
  return text;
}

/// Throws InputError, which has the line if `file` is given.
CallStack parse_stack(std::string_view text, const std::string& file = {});

}  // namespace tryst::trace
