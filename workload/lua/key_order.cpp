#include "workload/lua/key_order.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <string_view>
#include <tuple>
#include <vector>

namespace tryst::lua {
namespace {

struct SortKey {
  enum class Class : std::uint8_t { number, string, boolean, handle, object, other };

  Class type = Class::other;
  double real = 0;
  std::int64_t whole = 0;
  std::string_view text;
  /// In the list of unsorted keys.
  int position = 0;

  friend bool operator<(const SortKey& a, const SortKey& b) {
    return std::tie(a.type, a.real, a.whole, a.text, a.position) <
           std::tie(b.type, b.real, b.whole, b.text, b.position);
  }
};

/// Of the value on top of the stack.
SortKey sort_key(lua_State* state) {
  using enum SortKey::Class;
  switch (lua_type(state, -1)) {
    case LUA_TNUMBER:
      return {number, lua_tonumber(state, -1), lua_tointeger(state, -1)};
    case LUA_TSTRING:
      return {.type = string, .text = Argument(state, lua_gettop(state), "").text()};
    case LUA_TBOOLEAN:
      return {.type = boolean, .whole = lua_toboolean(state, -1)};
    case LUA_TLIGHTUSERDATA:
      return {.type = handle,
              .whole = std::bit_cast<std::int64_t>(Handle::at(state, lua_gettop(state)))};
    default:
      // Only these are known to point at the start of a block of the heap.
      if (!lua_istable(state, -1) &&
          (!lua_isfunction(state, -1) || lua_iscfunction(state, -1) != 0)) {
        return {};
      }
      return {.type = object, .whole = Heap::birth_of(lua_topointer(state, -1))};
  }
}

/// Leaves a list of the keys on top of the stack, and describes them.
std::vector<SortKey> gather_keys(Call& call) {
  constexpr int table = 1;
  constexpr int extra = 2;
  constexpr int list = 3;
  lua_State* state = call.state();
  lua_settop(state, extra);
  lua_newtable(state);
  std::vector<SortKey> keys;
  const auto add_copy_of = [&](int index) {
    lua_pushvalue(state, index);
    keys.push_back(sort_key(state));
    keys.back().position = static_cast<int>(keys.size());
    lua_rawseti(state, list, keys.back().position);
  };
  for (lua_pushnil(state); lua_next(state, table) != 0; lua_pop(state, 1)) {
    if (lua_rawequal(state, -2, extra) == 0) add_copy_of(-2);
  }
  if (!lua_isnil(state, extra)) add_copy_of(extra);
  call.interpreter().add_steps(std::ssize(keys));
  return keys;
}

}  // namespace

int sorted_keys(Call& call) {
  std::vector<SortKey> keys = gather_keys(call);
  std::ranges::sort(keys, std::less<>());
  lua_createtable(call.state(), static_cast<int>(keys.size()), 0);
  lua_Integer position = 0;
  for (const SortKey& key : keys) {
    lua_rawgeti(call.state(), -2, key.position);
    lua_rawseti(call.state(), -2, ++position);
  }
  return 1;
}

int first_key(Call& call) {
  const std::vector<SortKey> keys = gather_keys(call);
  if (keys.empty()) return 0;
  lua_rawgeti(call.state(), -1, std::ranges::min_element(keys, std::less<>())->position);
  return 1;
}

}  // namespace tryst::lua
