#include "workload/lua/frame.hpp"

#include <memory>
#include <stdexcept>
#include <vector>

namespace tryst::lua {
namespace {

struct Sighting {
  bool reads_values = false;
  bool discards_results = false;
  std::uintptr_t instruction = 0;
};

int record_sighting(lua_State* state) {
  void* sightings = lua_touserdata(state, lua_upvalueindex(1));
  const Frame frame(state);
  const bool reads_values = frame.first_upvalue() == sightings && frame.is_integer(1) &&
                            frame.value<lua_Integer>(1) == 7 && !frame.is_integer(2) &&
                            frame.type(2) == LUA_TNUMBER && frame.type(3) == LUA_TTABLE;
  static_cast<std::vector<Sighting>*>(sightings)->push_back(
      {reads_values, frame.discards_results(), frame.calling_instruction()});
  return 0;
}

}  // namespace

void Frame::check_layout() {
  const std::unique_ptr<lua_State, decltype(&lua_close)> state(luaL_newstate(), lua_close);
  std::vector<Sighting> seen;
  luaL_loadstring(state.get(), "local f = ... f(7, 0.5, {}) for _ = 1, 2 do _ = f(7, 0.5, {}) end");
  lua_pushlightuserdata(state.get(), &seen);
  lua_pushcclosure(state.get(), record_sighting, 1);
  lua_call(state.get(), 1, 0);
  if (!seen[0].reads_values || !seen[0].discards_results || seen[1].discards_results ||
      seen[0].instruction == seen[1].instruction || seen[1].instruction != seen[2].instruction) {
    throw std::runtime_error("this build of Lua is laid out unlike Lua 5.4");
  }
}

}  // namespace tryst::lua
