#pragma once

#include <iterator>

#include <lua.hpp>

namespace tryst::lua {

/// Pushes a new metatable, which scripts can neither read nor replace: all ranks share it.
inline void push_metatable(lua_State* state, const char* type_name) {
  lua_newtable(state);
  lua_pushstring(state, type_name);
  lua_setfield(state, -2, "__name");
  lua_pushboolean(state, 0);
  lua_setfield(state, -2, "__metatable");
}

/// Pushes a list of whole numbers.
void push_integers(lua_State* state, const auto& numbers) {
  lua_createtable(state, static_cast<int>(std::size(numbers)), 0);
  lua_Integer position = 0;
  for (const auto number : numbers) {
    lua_pushinteger(state, number);
    lua_rawseti(state, -2, ++position);
  }
}

/// Sets a field of the table on top of the stack.
inline void set_integer(lua_State* state, const char* name, lua_Integer value) {
  lua_pushinteger(state, value);
  lua_setfield(state, -2, name);
}

}  // namespace tryst::lua
