#include "workload/lua/standard_library.hpp"

#include <bit>
#include <cstdio>
#include <limits>
#include <string>

#include <fmt/core.h>

#include "workload/lua/call.hpp"
#include "workload/lua/failure.hpp"
#include "workload/lua/key_order.hpp"
#include "workload/lua/rewrite.hpp"
#include "workload/lua/values.hpp"

namespace tryst::lua {
namespace {

int finish_pcall(lua_State* state, int status, lua_KContext began_in_thread) {
  if (status == LUA_OK || status == LUA_YIELD) return lua_gettop(state);
  Script& script = Script::of(state);
  if (status == LUA_ERRMEM) script.interpreter().refuse_memory();
  const bool broke_out_of_threads = script.requests.in_thread() && began_in_thread == 0;
  if (!script.interpreter().refusal().empty() || broke_out_of_threads) return lua_error(state);
  lua_pushboolean(state, 0);
  lua_insert(state, -2);
  return 2;
}

/// As Lua's, but it lets through the errors from which a run cannot go on.
int guarded_pcall(lua_State* state) {
  luaL_checkany(state, 1);
  lua_pushboolean(state, 1);
  lua_insert(state, 1);
  const auto in_thread = static_cast<lua_KContext>(Script::of(state).requests.in_thread());
  const int arguments = lua_gettop(state) - 2;
  return finish_pcall(state, lua_pcallk(state, arguments, LUA_MULTRET, 0, in_thread, finish_pcall),
                      in_thread);
}

int random_call(Call& call) {
  constexpr std::int64_t least = std::numeric_limits<std::int64_t>::min();
  Random& random = call.script().random;
  const Argument first = call.take("the bound");
  const Argument second = call.take_last("the upper bound");
  if (!first.is_given()) {
    lua_pushnumber(call.state(), random.fraction());
    return 1;
  }
  const std::int64_t low = second.is_given() ? first.integer<std::int64_t>(least) : 1;
  const auto high =
      second.is_given() ? second.integer<std::int64_t>(low) : first.integer<std::int64_t>(0);
  // Zero here means all 64 bits, as in math.random(0).
  const std::uint64_t span = static_cast<std::uint64_t>(high) - low + 1;
  const std::uint64_t offset = span == 0 ? random.bits() : random.below(span);
  lua_pushinteger(call.state(), std::bit_cast<lua_Integer>(offset + low));
  return 1;
}

int randomseed_call(Call& call) {
  const Argument seed = call.take("the seed");
  if (!seed.is_given()) return 0;
  if (seed.type() != LUA_TNUMBER) seed.reject("a number");
  lua_Integer bits = 0;
  if (!seed.read(bits)) bits = std::bit_cast<lua_Integer>(lua_tonumber(call.state(), seed.index()));
  // No rank has this stream, and ranks that give one seed draw the same numbers.
  call.script().random = Random(bits, std::numeric_limits<std::uint64_t>::max());
  return 0;
}

int write_line_call(Call& call) {
  const std::string line = fmt::format("{}{}\n", call.script().label(), call.take("text").text());
  std::fwrite(line.data(), 1, line.size(), stderr);
  return 0;
}

int note_unset_call(Call& call) {
  const Argument name = call.take("the name");
  if (name.type() == LUA_TSTRING) {
    auto& lines = call.interpreter().unset_globals;
    if (!lines.contains(name.text())) lines.emplace(name.text(), script_line(call.state()));
  }
  return 0;
}

int with_step_counts_call(Call& call) {
  const std::string text = fmt::format("local {} = ... return function(...) {}\nend", step_counter,
                                       with_step_counts(call.take("the chunk").text()));
  lua_pushlstring(call.state(), text.data(), text.size());
  return 1;
}

void set_function(lua_State* state, const char* name, lua_CFunction function) {
  lua_pushcfunction(state, function);
  lua_setfield(state, -2, name);
}

void open_into_field(lua_State* state, const char* name, lua_CFunction open) {
  lua_pushcfunction(state, open);
  lua_call(state, 0, 1);
  lua_setfield(state, -2, name);
}

}  // namespace

void open_standard_library(Interpreter& interpreter) {
  lua_State* state = interpreter.state();
  lua_pushcfunction(state, luaopen_base);
  lua_call(state, 0, 0);
  set_function(state, "pcall", guarded_pcall);
  push_metatable(state, "globals");
  lua_pushglobaltable(state);
  lua_setfield(state, -2, "__index");
  interpreter.globals_type = Interpreter::keep(state);

  lua_newtable(state);
  open_into_field(state, "math", luaopen_math);
  open_into_field(state, "string", luaopen_string);
  open_into_field(state, "table", luaopen_table);
  interpreter.define("random", random_call);
  interpreter.define("randomseed", randomseed_call);
  interpreter.define("note_unset", note_unset_call);
  interpreter.define("write_line", write_line_call);
  interpreter.define("with_step_counts", with_step_counts_call);
  set_function(state, "count_steps", Interpreter::count_steps);
  set_function(state, "own_globals", Script::own_globals);
  interpreter.define("sorted_keys", sorted_keys);
  interpreter.define("first_key", first_key);
}

}  // namespace tryst::lua
