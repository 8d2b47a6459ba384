#include "workload/lua/sandbox.hpp"

#include <limits>

#include <fmt/core.h>

#include "generated/prelude.hpp"
#include "sim/error.hpp"
#include "workload/lua/failure.hpp"
#include "workload/lua/standard_library.hpp"
#include "workload/lua/values.hpp"

namespace tryst::lua {
namespace {

constexpr std::size_t no_batch_limit = std::numeric_limits<std::size_t>::max();

/// Without a byte order mark, and with a `#!` line made a comment.
std::string lua_text(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return (text.starts_with('#') ? "-- " : "") + std::string(text);
}

/// Pushes the function that gives the running script a new table of globals, which falls back on
/// the shared ones.
void push_globals_maker(Interpreter& interpreter) {
  lua_State* state = interpreter.state();
  push_metatable(state, "globals");
  lua_pushglobaltable(state);
  lua_setfield(state, -2, "__index");
  interpreter.push_function({"", [metatable = Interpreter::keep(state)](Call& call) {
                               Script& script = call.script();
                               lua_createtable(call.state(), 0, 1);
                               if (script.is_rank())
                                 set_integer(call.state(), "rank", script.world.rank);
                               Interpreter::push(call.state(), metatable);
                               lua_setmetatable(call.state(), -2);
                               lua_pushvalue(call.state(), -1);
                               script.set_globals();
                               return 1;
                             }});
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
  run_prelude(library);
  protect([&] { compile_main(source); });
}

std::unique_ptr<Script> Sandbox::new_script() {
  std::unique_ptr<Script> script;
  protect([&] { script = std::make_unique<Script>(interpreter_); });
  return script;
}

void Sandbox::run(Script& script, Batch& batch, std::size_t most_operations) {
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

/// Runs our own work on the main state, where Lua may run out of memory.
void Sandbox::protect(const std::function<void()>& action) {
  lua_State* state = interpreter_.state();
  lua_pushcfunction(state, [](lua_State* inner) {
    (*static_cast<const std::function<void()>*>(lua_topointer(inner, 1)))();
    return 0;
  });
  lua_pushlightuserdata(state, const_cast<std::function<void()>*>(&action));
  const int status = lua_pcall(state, 1, 0, 0);
  if (status == LUA_OK) return;
  if (status != LUA_ERRMEM) throw_failure(state, file_, "");
  interpreter_.refuse_memory();
  throw InputError({file_}, interpreter_.refusal());
}

void Sandbox::run_prelude(const Library& library) {
  const std::unique_ptr<Script> script = new_script();
  const std::string text =
      fmt::format("do {}\nend {}", embedded::prelude.front().text, library.text);
  protect([&] {
    lua_State* state = interpreter_.state();
    lua_pushglobaltable(state);
    library.define(interpreter_);
    open_standard_library(interpreter_);
    if (!Interpreter::compile(state, text, prelude_chunk)) lua_error(state);
    lua_insert(state, -2);
    lua_newtable(state);
    lua_xmove(state, script->coroutine(), 3);
    script->set_globals();
  });
  Batch none;
  run(*script, none, no_batch_limit);
  script->retire();
}

void Sandbox::compile_main(const PatternSource& source) {
  lua_State* state = interpreter_.state();
  // All on the script's first line, so that its lines keep their numbers.
  const bool compiled = Interpreter::compile(
      state,
      fmt::format("local _ENV = ... return function(...) local _ENV = _ENV() {}\nend",
                  lua_text(source.text)),
      script_chunk);
  if (!compiled) lua_error(state);
  push_globals_maker(interpreter_);
  lua_call(state, 1, 1);
  main_ = Interpreter::keep(state);
}

void run_script(const PatternSource& source, std::uint64_t seed, const Limits& limits,
                const Library& library) {
  check_syntax(source);
  Sandbox sandbox(source, {.seed = seed, .limits = limits}, library);
  const std::unique_ptr<Script> script = sandbox.new_script();
  sandbox.start(*script);
  Batch none;
  sandbox.run(*script, none, no_batch_limit);
}

}  // namespace tryst::lua
