#pragma once

#include <chrono>
#include <span>
#include <string>
#include <string_view>

#include "cli/terminal/console.hpp"

namespace tryst::cli {

inline void print(std::string_view text) { console().print(text); }

inline void print_note(std::string_view text) { console().print_note(text); }

inline void print_findings(bool as_json, const Findings& findings) {
  console().print_findings(findings, as_json);
}

void print_warnings(std::span<const std::string> warnings);

/// Tells how a long job is getting on; a short one stays silent. A terminal gets one line
/// that is redrawn and finally erased, and a log gets a line now and then.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  /// `describe` gives the text, and is called only if that is to be shown.
  void update(const auto& describe) {
    if (Clock::now() >= due_) show(describe());
  }

 private:
  using Clock = std::chrono::steady_clock;

  void show(std::string_view text);

  bool can_redraw_;
  std::size_t drawn_width_ = 0;
  Clock::time_point start_;
  Clock::time_point due_;
};

}  // namespace tryst::cli
