#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace tryst::cli {

/// What a command has found, in each form. Only the forms that are wanted are made.
struct Findings {
  std::function<std::string()> text;
  std::function<std::string()> json;
};

/// Where a command's words go. This one is the terminal; Python's keeps them.
class Console {
 public:
  virtual ~Console() = default;

  /// Throws InputError if it cannot all be written.
  virtual void print(std::string_view text);
  virtual void print_findings(const Findings& findings, bool as_json);
  /// Progress and other asides, from any thread.
  virtual void print_note(std::string_view text);
  virtual void print_warning(std::string_view warning);
  virtual void print_error(std::string_view cause);

  /// Whether a carriage return lets a note overwrite the last.
  virtual bool can_redraw() const;

  virtual bool shows_charts() const { return false; }
  virtual void show_chart(std::string_view /*svg*/) {}
};

/// That of the command which is running.
Console& console();

/// While it lives, `console()` gives its console.
class ConsoleInUse {
 public:
  explicit ConsoleInUse(Console& console);
  ConsoleInUse(const ConsoleInUse&) = delete;
  ConsoleInUse& operator=(const ConsoleInUse&) = delete;
  ~ConsoleInUse();
};

}  // namespace tryst::cli
