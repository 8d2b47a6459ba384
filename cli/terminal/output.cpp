#include "cli/terminal/output.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace tryst::cli {

using namespace std::chrono_literals;

void print_warnings(std::span<const std::string> warnings) {
  for (const std::string& warning : warnings) console().print_warning(warning);
}

ProgressLine::ProgressLine()
    : can_redraw_(console().can_redraw()),
      start_(Clock::now()),
      due_(start_ + (can_redraw_ ? 1s : 2s)) {}

// Spaces erase, since a notebook knows no escape sequence for that.
ProgressLine::~ProgressLine() {
  if (drawn_width_ > 0) print_note('\r' + std::string(drawn_width_, ' ') + '\r');
}

void ProgressLine::show(std::string_view text) {
  const Clock::time_point now = Clock::now();
  const std::string line = fmt::format("[{} s] {}", (now - start_) / 1s, text);
  if (can_redraw_) drawn_width_ = std::max(drawn_width_, line.size());
  print_note(can_redraw_ ? fmt::format("\r{:<{}}", line, drawn_width_) : line + '\n');
  due_ = now + (can_redraw_ ? 200ms : 10s);
}

}  // namespace tryst::cli
