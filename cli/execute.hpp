#pragma once

#include <span>

#include "cli/options/syntax.hpp"
#include "cli/terminal/console.hpp"

namespace tryst::cli {

/// Runs a command line, whose first word is the program's name. Its errors go to the console too.
/// A process runs one command at a time.
ExitStatus execute(std::span<char*> words, Console& console);

}  // namespace tryst::cli
