#include "workload/lua/argument.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include <fmt/core.h>

#include "sim/error.hpp"
#include "sim/text.hpp"
#include "workload/lua/script.hpp"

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
  std::size_t size = 0;
  const char* characters = lua_tolstring(state_, index_, &size);
  return {characters, size};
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

bool Argument::convert(lua_Integer& number) const {
  int is_whole = 0;
  if (index_ != 0) number = lua_tointegerx(state_, index_, &is_whole);
  return is_whole != 0;
}

Bytes Argument::bytes_from_text() const {
  if (type() == LUA_TSTRING) return Script::of(state_).interpreter().sizes(text());
  if (type() == LUA_TNUMBER && lua_tonumber(state_, index_) < 0) {
    throw InputError(fmt::format("{} is negative: {}", name_, describe()));
  }
  reject("a whole number of bytes, or text such as \"4KiB\"");
}

void Argument::read_fields(std::span<Argument> fields) const {
  if (!is_table()) reject("a table");
  int top = lua_gettop(state_);
  lua_pushnil(state_);
  while (lua_next(state_, index_) != 0) {
    const Argument key(state_, top + 1, "an option's name");
    const char* name =
        key.text()
            .data();  // NOLINT(bugprone-suspicious-stringview-data-usage): Lua ends it with a zero
    const auto field = std::ranges::find_if(fields, [&](const Argument& known) {
      return *known.name_ == *name && std::strcmp(known.name_, name) == 0;
    });
    if (field == fields.end()) {
      std::vector<std::string_view> names;
      for (const Argument& known : fields) names.emplace_back(known.name_);
      throw InputError(fmt::format("unknown option \"{}\"; {}", name, suggest(name, names)));
    }
    lua_insert(state_, -2);
    field->index_ = ++top;
  }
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
      constexpr std::array kinds{"a handle", "a request", "a communicator", "a window"};
      return kinds.at(static_cast<std::size_t>(handle().kind));
    }
    default:
      return fmt::format("a {}", lua_typename(state_, type()));
  }
}

}  // namespace tryst::lua
