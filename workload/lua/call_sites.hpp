#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include <lua.hpp>

#include "workload/lua/frame.hpp"

namespace tryst::lua {

/// Lua's names for the user's chunk and for the prelude. Its own messages start with them.
inline constexpr std::string_view script_chunk = "script";
inline constexpr std::string_view prelude_chunk = "prelude";

/// The line that the user's script is at: that of its innermost function on the stack, or 0.
std::uint32_t script_line(lua_State* state);

/// `script_line` for the running C function, cached by the instruction that called it.
class CallSites {
 public:
  std::uint32_t line(lua_State* state) {
    const std::uintptr_t instruction = Frame(state).calling_instruction();
    Site& site = sites_[instruction / sizeof(std::uint32_t) % sites_.size()];
    return site.instruction == instruction ? site.line : look_up(state, site);
  }

 private:
  struct Site {
    std::uintptr_t instruction = ~std::uintptr_t{0};
    std::uint32_t line = 0;
  };

  static std::uint32_t look_up(lua_State* state, Site& site);

  std::array<Site, 1024> sites_;
};

}  // namespace tryst::lua
