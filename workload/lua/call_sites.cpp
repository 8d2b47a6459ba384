#include "workload/lua/call_sites.hpp"

namespace tryst::lua {
namespace {

/// Zero if the frame is not in the user's chunk.
std::uint32_t line_of_frame(lua_State* state, lua_Debug& frame) {
  lua_getinfo(state, "Sl", &frame);
  return frame.currentline > 0 && frame.short_src == script_chunk ? frame.currentline : 0;
}

}  // namespace

std::uint32_t script_line(lua_State* state) {
  lua_Debug frame;
  for (int level = 0; lua_getstack(state, level, &frame) != 0; ++level) {
    if (const std::uint32_t line = line_of_frame(state, frame)) return line;
  }
  return 0;
}

std::uint32_t CallSites::look_up(lua_State* state, Site& site) {
  lua_Debug caller;
  const std::uint32_t line =
      lua_getstack(state, 1, &caller) == 0 ? 0 : line_of_frame(state, caller);
  if (line == 0) return script_line(state);
  site = {Frame(state).calling_instruction(), line};
  return line;
}

}  // namespace tryst::lua
