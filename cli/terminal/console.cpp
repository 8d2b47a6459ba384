#include "cli/terminal/console.hpp"

#include <cassert>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include <fmt/format.h>
#include <unistd.h>

#include "sim/error.hpp"

namespace tryst::cli {
namespace {

Console* console_in_use = nullptr;

}  // namespace

void Console::print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw InputError(fmt::format("cannot write the output: {}", std::strerror(errno)));
  }
}

void Console::print_findings(const Findings& findings, bool as_json) {
  print(as_json ? findings.json() : findings.text());
}

void Console::print_note(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void Console::print_warning(std::string_view warning) {
  print_note(fmt::format("warning: {}\n", warning));
}

void Console::print_error(std::string_view cause) { print_note(fmt::format("tryst: {}\n", cause)); }

bool Console::can_redraw() const { return isatty(STDERR_FILENO) != 0; }

Console& console() {
  assert(console_in_use != nullptr);
  return *console_in_use;
}

ConsoleInUse::ConsoleInUse(Console& console) { console_in_use = &console; }

ConsoleInUse::~ConsoleInUse() { console_in_use = nullptr; }

}  // namespace tryst::cli
