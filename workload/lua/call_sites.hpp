#pragma once

#include <cstdint>
#include <string_view>

#include <lua.hpp>

#include "sim/flat_map.hpp"

namespace tryst::lua {

/// Lua's names for the user's chunk and for the prelude. Its own messages start with them.
inline constexpr std::string_view script_chunk = "script";
inline constexpr std::string_view prelude_chunk = "prelude";

/// The line that the user's script is at: that of its innermost function on the stack, or 0.
std::uint32_t script_line(lua_State* state);

/// `script_line` for the running C function, remembered by the instruction that called it. Lua
/// finds a line by adding up differences, which would cost more than the rest of a call.
class CallSites {
 public:
  std::uint32_t line(lua_State* state);

 private:
  FlatMap<std::uint32_t> lines_;
};

}  // namespace tryst::lua
