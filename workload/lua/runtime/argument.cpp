#include "workload/lua/runtime/argument.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"
#include "workload/lua/runtime/script.hpp"

namespace tryst::lua {

Time Argument::time() const {
  if (type() == LUA_TSTRING) return Script::of(state_).interpreter().times(text());
  const double seconds = type() == LUA_TNUMBER ? lua_tonumber(state_, index_) : -1;
  if (seconds < 0 || std::isnan(seconds)) reject("seconds from 0 up, or text such as \"1ms\"");
  return Time::from_seconds(seconds);
}

bool Argument::boolean() const {
  if (type() != LUA_TBOOLEAN) reject("true or false");
  return lua_toboolean(state_, index_) != 0;
}

std::string_view Argument::text() const {
  if (type() != LUA_TSTRING) reject("text");
  return text_at(state_, index_);
}

std::size_t Argument::choice(std::span<const std::string_view> choices) const {
  const auto chosen = std::ranges::find(choices, text());
  if (chosen != choices.end()) return chosen - choices.begin();
  throw InputError(fmt::format("unknown {} \"{}\"; {}", name_, text(), suggest(text(), choices)));
}

void Argument::reject(std::string_view expected) const {
  throw InputError(fmt::format("{} must be {}, not {}", name_, expected, describe()));
}

void Argument::reject_integer(std::int64_t lowest, std::int64_t highest) const {
  if (lowest == std::numeric_limits<std::int64_t>::min()) reject("a whole number");
  reject(fmt::format("a whole number from {} to {}", with_commas(lowest), with_commas(highest)));
}

void Argument::require_own_entries() const {
  if (lua_getmetatable(state_, index_) == 0) return;
  for (const char* event : {"__index", "__len", "__pairs"}) {
    lua_pushstring(state_, event);
    if (lua_rawget(state_, -2) != LUA_TNIL) {
      throw InputError(
          fmt::format("{} must be a plain table, not one with {} in its metatable", name_, event));
    }
    lua_pop(state_, 1);
  }
  lua_pop(state_, 1);
}

bool Argument::is_list(lua_Integer first) const {
  require_own_entries();
  const auto last = static_cast<lua_Integer>(lua_rawlen(state_, index_));
  for (lua_pushnil(state_); lua_next(state_, index_) != 0; lua_pop(state_, 1)) {
    const lua_Integer key = lua_isinteger(state_, -2) != 0 ? lua_tointeger(state_, -2) : -1;
    if (key < first || key > last) {
      lua_pop(state_, 2);
      return false;
    }
  }
  return true;
}

std::size_t Argument::length(lua_Integer first) const {
  if (!is_table()) reject("a list");
  const std::size_t last = lua_rawlen(state_, index_);
  if (is_list(first)) return last;
  // The first stray key in our own order, so that the message is always the same.
  for_each_value("", [&](const Argument& value) {
    const Argument key(state_, value.index_ - 1, "");
    lua_Integer position = 0;
    if (key.type() == LUA_TNUMBER && key.read(position) && position == first) {
      ++first;
      return;
    }
    throw InputError(fmt::format("{} must be a list without gaps or other keys, but has the key {}",
                                 name_, key.describe()));
  });
  return last;
}

lua_Integer Argument::push_keys() const {
  require_own_entries();
  return Script::of(state_).interpreter().key_order.push_keys(state_, index_);
}

Bytes Argument::bytes_from_text() const {
  if (type() == LUA_TSTRING) return Script::of(state_).interpreter().sizes(text());
  if (type() == LUA_TNUMBER && lua_tonumber(state_, index_) < 0) {
    throw InputError(fmt::format("{} is negative: {}", name_, describe()));
  }
  reject("a whole number of bytes, or text such as \"4KiB\"");
}

void Argument::read_fields(std::span<Argument> fields) const {
  constexpr int most_ancestors = 100;
  if (!is_table()) reject("a table");
  for (int table = index_, ancestors = 0;; table = lua_gettop(state_), ++ancestors) {
    read_own_fields(table, fields);
    const int inherited = luaL_getmetafield(state_, table, "__index");
    if (inherited == LUA_TNIL) return;
    if (inherited != LUA_TTABLE) {
      throw InputError(fmt::format("{} may inherit through __index only from a table", name_));
    }
    if (ancestors == most_ancestors) {
      throw InputError(fmt::format("the __index chain of {} is too long", name_));
    }
    luaL_checkstack(state_, LUA_MINSTACK, nullptr);
  }
}

/// Leaves alone the fields that have been found already.
void Argument::read_own_fields(int table, std::span<Argument> fields) const {
  const auto field_named = [&](const Argument& key) {
    if (key.type() != LUA_TSTRING) return fields.end();
    return std::ranges::find(fields, text_at(state_, key.index_), &Argument::name_);
  };
  // A table of defaults is often its own metatable.
  const auto is_event = [](const Argument& key) {
    return key.type() == LUA_TSTRING && key.text().starts_with("__");
  };
  bool has_unknown = false;
  for (lua_pushnil(state_); lua_next(state_, table) != 0;) {
    const Argument key(state_, lua_gettop(state_) - 1, "");
    const auto field = field_named(key);
    if (field != fields.end() && field->index_ == 0) {
      lua_insert(state_, -2);
      field->index_ = key.index_;
    } else {
      has_unknown = has_unknown || (field == fields.end() && !is_event(key));
      lua_pop(state_, 1);
    }
  }
  if (!has_unknown) return;

  // The first in our own order, so that the message is always the same.
  Script::of(state_).interpreter().key_order.push_keys(state_, table);
  const Argument key(state_, lua_gettop(state_) + 1, "an option's name");
  for (lua_Integer position = 1;; ++position, lua_pop(state_, 1)) {
    lua_rawgeti(state_, -1, position);
    if (field_named(key) == fields.end() && !is_event(key)) break;
  }
  std::vector<std::string_view> names;
  for (const Argument& known : fields) names.emplace_back(known.name_);
  throw InputError(
      fmt::format("unknown option \"{}\"; {}", key.text(), suggest(key.text(), names)));
}

std::string Argument::describe() const {
  switch (type()) {
    case LUA_TNIL:
      return "nil";
    case LUA_TBOOLEAN:
      return boolean() ? "true" : "false";
    case LUA_TNUMBER:
      return lua_isinteger(state_, index_) != 0 ? std::to_string(lua_tointeger(state_, index_))
                                                : fmt::format("{}", lua_tonumber(state_, index_));
    case LUA_TSTRING:
      return fmt::format("\"{:.40}\"", text());
    case LUA_TLIGHTUSERDATA: {
      constexpr std::array kinds{"a handle", "a request", "a communicator", "a window",
                                 "a grid peer"};
      return kinds.at(static_cast<std::size_t>(handle().kind));
    }
    default:
      return fmt::format("a {}", lua_typename(state_, type()));
  }
}

}  // namespace tryst::lua
