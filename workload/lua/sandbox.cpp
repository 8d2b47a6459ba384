#include "workload/lua/sandbox.hpp"

#include <limits>

#include <fmt/core.h>

#include "generated/prelude.hpp"
#include "sim/error.hpp"
#include "workload/lua/failure.hpp"
#include "workload/lua/main_function.hpp"
#include "workload/lua/rewrite.hpp"
#include "workload/lua/standard_library.hpp"

namespace tryst::lua {
namespace {

/// Without a byte order mark, and with a `#!` line made a comment.
std::string lua_text(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return (text.starts_with('#') ? "-- " : "") + std::string(text);
}

}  // namespace

void check_syntax(const PatternSource& source) {
  if (source.text.starts_with("\xFF\xFE") || source.text.starts_with("\xFE\xFF")) {
    throw InputError({source.file}, "it is in UTF-16; save it as UTF-8");
  }
  const Interpreter interpreter(RunContext{});
  if (!Interpreter::compile(interpreter.state(), lua_text(source.text), script_chunk)) {
    throw_failure(interpreter.state(), source.file, "");
  }
}

Sandbox::Sandbox(const PatternSource& source, const RunContext& context, const Library& library)
    : file_(source.file), interpreter_(context) {
  Frame::check_layout();
  setup_ = new_script();
  setup_->adopt(interpreter_.state());
  protect([&] { return open_libraries(library); });
  protect([&] {
    if (!push_main_function(interpreter_, lua_text(source.text), library.constant_function))
      return false;
    main_ = Interpreter::keep(interpreter_.state());
    return true;
  });
}

std::unique_ptr<Script> Sandbox::new_script() {
  std::unique_ptr<Script> script;
  protect([&] {
    script = std::make_unique<Script>(interpreter_);
    return true;
  });
  return script;
}

void Sandbox::start(const Script& script) const {
  Interpreter::push(script.coroutine(), main_);
  if (script.is_rank()) lua_pushinteger(script.coroutine(), script.world.rank);
}

void Sandbox::run(Script& script, Batch& batch, std::int64_t most_operations) {
  const int status = script.run(batch, most_operations);
  if (status == LUA_ERRMEM) interpreter_.refuse_memory();
  if (!interpreter_.refusal().empty()) {
    throw InputError({file_, script_line(script.coroutine())},
                     script.label() + interpreter_.refusal());
  }
  if (status != LUA_OK && status != LUA_YIELD) {
    throw_failure(script.coroutine(), file_, script.label());
  }
}

/// Runs our own work on the main state, where Lua may run out of memory. An action that fails
/// leaves Lua's message on the stack.
void Sandbox::protect(const std::function<bool()>& action) {
  lua_State* state = interpreter_.state();
  lua_pushcfunction(state, [](lua_State* inner) {
    const bool is_done = (*static_cast<const std::function<bool()>*>(lua_topointer(inner, 1)))();
    return is_done ? 0 : lua_error(inner);
  });
  lua_pushlightuserdata(state, const_cast<std::function<bool()>*>(&action));
  const int status = lua_pcall(state, 1, 0, 0);
  if (status == LUA_OK) return;
  if (status != LUA_ERRMEM) throw_failure(state, file_, "");
  interpreter_.refuse_memory();
  throw InputError({file_}, interpreter_.refusal());
}

bool Sandbox::open_libraries(const Library& library) {
  lua_State* state = interpreter_.state();
  lua_pushglobaltable(state);
  library.define(interpreter_);
  open_standard_library(interpreter_);
  // A library may loop as far as the script tells it to, so its steps count.
  const std::string text =
      fmt::format("do {}\nend local {} = (...).count_steps {}", embedded::prelude.front().text,
                  step_counter, library.text.empty() ? "" : with_step_counts(library.text));
  if (!Interpreter::compile(state, text, prelude_chunk)) return false;
  lua_insert(state, -2);
  return lua_pcall(state, 1, 0, 0) == LUA_OK;
}

void run_script(const PatternSource& source, std::uint64_t seed, const Limits& limits,
                const Library& library) {
  check_syntax(source);
  Sandbox sandbox(source, {.seed = seed, .limits = limits}, library);
  const std::unique_ptr<Script> script = sandbox.new_script();
  sandbox.start(*script);
  Batch none;
  sandbox.run(*script, none, std::numeric_limits<std::int64_t>::max());
}

}  // namespace tryst::lua
