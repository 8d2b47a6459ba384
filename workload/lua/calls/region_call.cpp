// `region(name, body)` runs the body within a region, and returns its results.
#include <memory>
#include <string>

#include "workload/lua/calls/library.hpp"

namespace tryst::lua {
namespace {

/// Whether the batch must end before it takes another operation.
bool must_end_batch(const Script& script) {
  return script.is_batch_full() &&
         (!script.batch().operations.empty() || !script.repetition.is_over());
}

void add_region(lua_State* state, bool opens) {
  Script::of(state).add(
      op::Region{std::make_shared<const std::string>(lua_tostring(state, 1)), opens},
      script_line(state));
}

int close_region(lua_State* state, int /*status*/, lua_KContext context) {
  if (must_end_batch(Script::of(state))) return lua_yieldk(state, 0, context, close_region);
  add_region(state, false);
  return lua_gettop(state) - 1;
}

int open_region(lua_State* state, int /*status*/, lua_KContext context) {
  if (must_end_batch(Script::of(state))) return lua_yieldk(state, 0, context, open_region);
  add_region(state, true);
  lua_callk(state, 0, LUA_MULTRET, context, close_region);
  return close_region(state, LUA_OK, context);
}

int region_call(lua_State* state) {
  luaL_checktype(state, 1, LUA_TSTRING);
  luaL_argcheck(state, lua_rawlen(state, 1) > 0, 1, "the name is empty");
  luaL_checktype(state, 2, LUA_TFUNCTION);
  luaL_argcheck(state, lua_gettop(state) == 2, 3, "too many arguments");
  if (lua_isyieldable(state) == 0 || Script::of(state).is_within_try()) {
    return luaL_error(state,
                      "region: it cannot be called within threads, try, string.gsub or tostring");
  }
  return open_region(state, LUA_OK, 0);
}

}  // namespace

void define_region_call(ScriptInterpreter& interpreter) {
  set_function(interpreter.state(), "region", region_call);
}

}  // namespace tryst::lua
