#include "workload/lua/parameters/parameters.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"
#include "workload/lua/state/values.hpp"

namespace tryst::lua {
namespace {

bool parses(auto parse, std::string_view text) {
  try {
    parse(text);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

std::int64_t parse_count(std::string_view text, std::int64_t lowest) {
  if (const auto whole = to_integer(text); whole && *whole >= lowest) return *whole;
  const double number = to_real(text).value_or(-1);
  if (number >= static_cast<double>(lowest) && number < 0x1p63 && number == std::floor(number)) {
    return static_cast<std::int64_t>(number);
  }
  throw InputError(fmt::format("\"{}\" is not a whole number from {} up", text, lowest));
}

bool parse_boolean(std::string_view text) {
  const std::string word = to_lower(text);
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  throw InputError(fmt::format("\"{}\" is neither true nor false", text));
}

std::vector<std::int64_t> parse_shape(std::string_view text) {
  std::vector<std::int64_t> extents;
  for (const std::string_view extent : split_words(text, "xX,*[] ")) {
    extents.push_back(parse_count(extent, 0));
  }
  if (extents.empty()) throw InputError(fmt::format("\"{}\" is not a shape such as 8x8x4", text));
  return extents;
}

void check_choice(const Argument& choices, std::string_view text) {
  std::vector<std::string_view> names;
  choices.for_each("each choice", [&](const Argument& name) { names.push_back(name.text()); });
  if (std::ranges::count(names, text) > 0) return;
  throw InputError(fmt::format("\"{}\" is not a choice; {}", text, suggest(text, names)));
}

}  // namespace

void check_parameter_names(const PatternParameters& given, std::span<const std::string_view> known,
                           const std::string& file) {
  for (const auto& [name, value] : given) {
    if (std::ranges::count(known, name) > 0) continue;
    throw InputError({file}, fmt::format("-p {}: the pattern has no such parameter; {}", name,
                                         suggest(name, known)));
  }
}

int Parameters::param(Call& call) {
  const std::string_view name = call.take("the name").text();
  const Argument fallback = call.take("the default");
  const Argument kind = call.take_last("kind");
  if (notes_names_ && !asked_.contains(name)) asked_.emplace(name);

  const auto given = given_.find(name);
  const bool is_given = given != given_.end();
  if (!is_given && fallback.type() != LUA_TSTRING) {
    lua_settop(call.state(), 2);
    return 1;
  }
  const std::string_view text = is_given ? trim(given->second) : fallback.text();
  const Kind read_as = kind_of(fallback, kind, text);
  if (!is_given && read_as == Kind::matrix) {
    throw InputError("a pattern cannot name a file; only -p can");
  }
  try {
    if (is_given && kind.is_table()) check_choice(kind, text);
    push_value(call, read_as, text);
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("{} {}: {}", is_given ? "-p" : "the default of", name, error.what()));
  }
  return 1;
}

Parameters::Kind Parameters::kind_of_text(std::string_view text) {
  if (to_real(text)) return Kind::number;
  if (parses(parse_time, text)) return Kind::time;
  return parses(parse_bytes, text) ? Kind::size : Kind::text;
}

Parameters::Kind Parameters::kind_of(const Argument& fallback, const Argument& kind,
                                     std::string_view text) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"size", "time", "count", "positive", "number", "boolean", "text", "shape", "matrix"});
  if (kind.is_table()) return Kind::text;
  if (kind.is_given()) return static_cast<Kind>(kind.choice(names));
  switch (fallback.type()) {
    case LUA_TSTRING:
      return kinds_(fallback.text());
    case LUA_TNUMBER:
      return Kind::number;
    case LUA_TBOOLEAN:
      return Kind::boolean;
    case LUA_TTABLE:
      return Kind::shape;
    default:
      return text == "true" || text == "false" ? Kind::boolean : kinds_(text);
  }
}

void Parameters::push_value(Call& call, Kind kind, std::string_view text) {
  lua_State* state = call.state();
  switch (kind) {
    case Kind::size:
      lua_pushinteger(state, call.interpreter().sizes(text).count());
      break;
    case Kind::time:
      lua_pushnumber(state, text == "0" ? 0 : call.interpreter().times(text).seconds());
      break;
    case Kind::count:
    case Kind::positive:
      lua_pushinteger(state, parse_count(text, kind == Kind::count ? 0 : 1));
      break;
    case Kind::number:
      push_number(call, text);
      break;
    case Kind::boolean:
      lua_pushboolean(state, static_cast<int>(parse_boolean(text)));
      break;
    case Kind::text:
      lua_pushlstring(state, text.data(), text.size());
      break;
    case Kind::shape:
      push_integers(state, parse_shape(text));
      break;
    case Kind::matrix:
      files_.read(text).push(state);
      break;
  }
}

/// A default such as 1024 or 0 may stand for bytes or seconds.
void Parameters::push_number(Call& call, std::string_view text) {
  if (const auto whole = to_integer(text)) {
    lua_pushinteger(call.state(), *whole);
  } else if (const auto real = to_real(text)) {
    lua_pushnumber(call.state(), *real);
  } else if (const Kind kind = kinds_(text); kind != Kind::text) {
    push_value(call, kind, text);
  } else {
    throw InputError(fmt::format("\"{}\" is not a number, a size or a time", text));
  }
}

}  // namespace tryst::lua
