#include "workload/lua/sandbox.hpp"

#include <limits>

#include "sim/cancellation.hpp"
#include "sim/error.hpp"
#include "workload/lua/script_error.hpp"
#include "workload/lua/standard/globals.hpp"
#include "workload/lua/standard/standard_library.hpp"

namespace tryst::lua {
namespace {

/// Without a byte order mark, and with a `#!` line made a comment.
std::string lua_text(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return (text.starts_with('#') ? "-- " : "") + std::string(text);
}

int finish_main(lua_State* /*state*/, int /*status*/, lua_KContext /*context*/) { return 0; }

/// The body of every script's coroutine.
int run_main(lua_State* state) {
  push_kept(state, Script::of(state).interpreter().main);
  push_new_globals(state);
  lua_setupvalue(state, -2, 1);
  lua_callk(state, 0, 0, 0, finish_main);
  return 0;
}

}  // namespace

void check_syntax(const PatternSource& source) {
  if (source.text.starts_with("\xFF\xFE") || source.text.starts_with("\xFE\xFF")) {
    throw InputError({source.file}, "it is in UTF-16; save it as UTF-8");
  }
  ScriptInterpreter interpreter(RunContext{});
  if (!interpreter.compile(lua_text(source.text)))
    throw_script_error(interpreter.state(), source.file, "");
}

Sandbox::Sandbox(const PatternSource& source, const RunContext& context, int shard,
                 MemoryBudget& memory, const Library& library)
    : file_(source.file), interpreter_(context, shard) {
  protect([&] {
    lua_pushglobaltable(interpreter_.state());
    library(interpreter_);
    open_standard_library(interpreter_);
    if (!interpreter_.compile(lua_text(source.text))) return false;
    interpreter_.main = keep(interpreter_.state());
    return true;
  });
  interpreter_.finish_setup(memory);
}

std::unique_ptr<Script> Sandbox::new_script() {
  std::unique_ptr<Script> script;
  protect([&] {
    script = std::make_unique<Script>(interpreter_);
    return true;
  });
  return script;
}

void Sandbox::start(const Script& script) {
  ScriptInterpreter::start_counting(script.coroutine());
  lua_pushcfunction(script.coroutine(), run_main);
}

void Sandbox::run(Script& script, Batch& batch, std::size_t most_operations) {
  const int status = script.run(batch, most_operations);
  if (status == LUA_ERRMEM) interpreter_.refuse_memory();
  // That is no fault of the script's, for a sweep to keep in its journal.
  stop_if_cancelled();
  if (!interpreter_.refusal().empty()) {
    throw InputError({file_, script_line(script.coroutine())},
                     script.label() + interpreter_.refusal());
  }
  if (status != LUA_OK && status != LUA_YIELD) {
    throw_script_error(script.coroutine(), file_, script.label());
  }
}

/// Runs our own work on the main state, where Lua may run out of memory. An action that fails
/// leaves Lua's message on the stack.
void Sandbox::protect(const std::function<bool()>& action) {
  lua_State* state = interpreter_.state();
  lua_pushcfunction(state, [](lua_State* inner) {
    const bool is_done = (*static_cast<const std::function<bool()>*>(lua_touserdata(inner, 1)))();
    return is_done ? 0 : lua_error(inner);
  });
  lua_pushlightuserdata(state, const_cast<std::function<bool()>*>(&action));
  const int status = lua_pcall(state, 1, 0, 0);
  if (status == LUA_OK) return;
  if (status != LUA_ERRMEM) throw_script_error(state, file_, "");
  interpreter_.refuse_memory();
  throw InputError({file_}, interpreter_.refusal());
}

void run_script(const PatternSource& source, std::uint64_t seed, const Limits& limits,
                const Library& library) {
  check_syntax(source);
  MemoryBudget memory(limits.script_memory);
  Sandbox sandbox(source, {.seed = seed, .limits = limits}, 0, memory, library);
  const std::unique_ptr<Script> script = sandbox.new_script();
  Sandbox::start(*script);
  Batch none;
  sandbox.run(*script, none, std::numeric_limits<std::int64_t>::max());
}

}  // namespace tryst::lua
