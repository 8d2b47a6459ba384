#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "workload/lua/call.hpp"
#include "workload/pattern.hpp"

namespace tryst::lua {

/// What scripts can call besides Lua's basic, math, string and table functions.
struct Library {
  /// Adds globals to the table on top of the stack, as `Interpreter::define` does.
  std::function<void(Interpreter&)> define;
  /// Lua text that adds more. An error within it is reported at the script's line.
  std::string text;
  /// The name of a function that gives the same on every rank, and so need be called only once.
  std::string constant_function;
};

/// Throws InputError unless the source is Lua text.
void check_syntax(const PatternSource& source);

/// A compiled script that cannot touch files or start programs. Each of its runs has globals of
/// its own.
class Sandbox {
 public:
  Sandbox(const PatternSource& source, const RunContext& context, const Library& library);

  /// A script that has not run, or has run to its end, is ready to `start`.
  std::unique_ptr<Script> new_script();
  void start(const Script& script) const;

  /// `Script::run`, with a failure thrown as an InputError that has the file, line and rank.
  void run(Script& script, Batch& batch, std::int64_t most_operations);

  const Interpreter& interpreter() const { return interpreter_; }

 private:
  void protect(const std::function<bool()>& action);
  bool open_libraries(const Library& library);

  std::string file_;
  Interpreter interpreter_;
  /// Stands for a script while the main state runs the prelude.
  std::unique_ptr<Script> setup_;
  Reference main_{};
};

/// Runs a script once, as no rank. Throws InputError.
void run_script(const PatternSource& source, std::uint64_t seed, const Limits& limits,
                const Library& library);

}  // namespace tryst::lua
