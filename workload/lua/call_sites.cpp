#include "workload/lua/call_sites.hpp"

#include <cstring>

namespace tryst::lua {
namespace {

/// Zero if the frame is not in the user's chunk.
std::uint32_t line_of_frame(lua_State* state, lua_Debug& frame) {
  lua_getinfo(state, "Sl", &frame);
  return frame.currentline > 0 && frame.short_src == script_chunk ? frame.currentline : 0;
}

/// The frame's saved program counter, which the API does not give. In every Lua 5.4 it follows four
/// pointers in a CallInfo. It serves only as a key.
std::uint64_t instruction_of(const lua_Debug& frame) {
  static_assert(LUA_VERSION_NUM == 504);
  std::uintptr_t instruction = 0;
  std::memcpy(&instruction, reinterpret_cast<const char*>(frame.i_ci) + 4 * sizeof(void*),
              sizeof(instruction));
  return instruction;
}

}  // namespace

std::uint32_t script_line(lua_State* state) {
  lua_Debug frame;
  for (int level = 0; lua_getstack(state, level, &frame) != 0; ++level) {
    if (const std::uint32_t line = line_of_frame(state, frame)) return line;
  }
  return 0;
}

std::uint32_t CallSites::line(lua_State* state) {
  lua_Debug caller;
  if (lua_getstack(state, 1, &caller) == 0) return 0;
  const std::uint64_t instruction = instruction_of(caller);
  if (const std::uint32_t* known = lines_.find(instruction)) return *known;
  const std::uint32_t line = line_of_frame(state, caller);
  return line == 0 ? script_line(state) : lines_[instruction] = line;
}

}  // namespace tryst::lua
