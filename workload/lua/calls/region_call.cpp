// `region(name, body)` runs the body within a region, and returns its results. `pcontrol(level)`
// opens and closes one as MPI_Pcontrol does.
#include <memory>
#include <string>
#include <string_view>

#include "workload/lua/calls/library.hpp"

namespace tryst::lua {
namespace {

/// Whether the batch must end before it takes another operation.
bool must_end_batch(const Script& script) {
  return script.is_batch_full() &&
         (!script.batch().operations.empty() || !script.repetition.is_over());
}

void add_region(lua_State* state, std::string_view name, bool opens) {
  Script::of(state).add(op::Region{std::make_shared<const std::string>(name), opens},
                        script_line(state));
}

void require_plain_flow(lua_State* state, const char* function) {
  if (lua_isyieldable(state) != 0 && !Script::of(state).is_within_try()) return;
  luaL_error(state, "%s: it cannot be called within threads, try, string.gsub or tostring",
             function);
}

int close_region(lua_State* state, int /*status*/, lua_KContext context) {
  if (must_end_batch(Script::of(state))) return lua_yieldk(state, 0, context, close_region);
  add_region(state, lua_tostring(state, 1), false);
  return lua_gettop(state) - 1;
}

int open_region(lua_State* state, int /*status*/, lua_KContext context) {
  if (must_end_batch(Script::of(state))) return lua_yieldk(state, 0, context, open_region);
  add_region(state, lua_tostring(state, 1), true);
  lua_callk(state, 0, LUA_MULTRET, context, close_region);
  return close_region(state, LUA_OK, context);
}

int region_call(lua_State* state) {
  luaL_checktype(state, 1, LUA_TSTRING);
  luaL_argcheck(state, lua_rawlen(state, 1) > 0, 1, "the name is empty");
  luaL_checktype(state, 2, LUA_TFUNCTION);
  luaL_argcheck(state, lua_gettop(state) == 2, 3, "too many arguments");
  require_plain_flow(state, "region");
  return open_region(state, LUA_OK, 0);
}

int set_profiling(lua_State* state, int /*status*/, lua_KContext opens) {
  if (must_end_batch(Script::of(state))) return lua_yieldk(state, 0, opens, set_profiling);
  add_region(state, op::Region::profiled, opens != 0);
  return 0;
}

int pcontrol_call(lua_State* state) {
  const lua_Integer level = luaL_checkinteger(state, 1);
  luaL_argcheck(state, lua_gettop(state) == 1, 2, "too many arguments");
  require_plain_flow(state, "pcontrol");
  return level > 1 ? 0 : set_profiling(state, LUA_OK, level == 1 ? 1 : 0);
}

}  // namespace

void define_region_call(ScriptInterpreter& interpreter) {
  set_function(interpreter.state(), "region", region_call);
  set_function(interpreter.state(), "pcontrol", pcontrol_call);
}

}  // namespace tryst::lua
