#include "workload/lua/script_error.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"
#include "workload/lua/runtime/argument.hpp"
#include "workload/lua/state/script_line.hpp"

namespace tryst::lua {
namespace {

/// Removes "CHUNK:LINE: " from the start of a message, and gives the line.
std::optional<std::int64_t> take_position(std::string_view& message, std::string_view chunk) {
  const std::size_t end = message.find(": ");
  if (end == std::string_view::npos || !message.starts_with(fmt::format("{}:", chunk))) return {};
  const auto line = to_integer(message.substr(chunk.size() + 1, end - chunk.size() - 1));
  if (line) message.remove_prefix(end + 2);
  return line;
}

std::vector<std::string_view> shared_global_names(lua_State* state) {
  std::vector<std::string_view> names{"rank", "math", "string", "table"};
  if (lua_checkstack(state, 3) == 0) return names;
  lua_pushglobaltable(state);
  for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1)) {
    names.push_back(Argument(state, lua_gettop(state) - 1, "").text());
  }
  std::ranges::sort(names);
  return names;
}

/// Advice on a message about a global that does not exist.
std::string hint_for(lua_State* state, std::string_view message) {
  constexpr std::string_view marker = "nil value (global '";
  constexpr auto withheld =
      std::to_array<std::string_view>({"io", "os", "require", "dofile", "loadfile", "package",
                                       "debug", "coroutine", "utf8", "warn"});
  const std::size_t start = message.find(marker);
  if (start == std::string_view::npos) return "";
  std::string_view name = message.substr(start + marker.size());
  name = name.substr(0, name.find('\''));
  if (std::ranges::count(withheld, name) > 0) {
    return "; a script has only Lua's basic, math, string and table functions";
  }
  if (!message.starts_with("attempt to call")) return "";
  std::string plain = to_lower(name);
  if (plain.starts_with("mpi_")) plain.erase(0, 4);
  return "; " + suggest(plain, shared_global_names(state));
}

}  // namespace

void throw_script_error(lua_State* state, const std::string& file, std::string_view label) {
  const Argument error(state, lua_gettop(state), "");
  const std::string text = error.type() == LUA_TSTRING
                               ? std::string(error.text())
                               : fmt::format("the script raised {} as an error", error.describe());
  std::string_view message = text;
  const std::int64_t line = take_position(message, script_chunk).value_or(script_line(state));
  throw InputError({file, line}, fmt::format("{}{}{}", label, message, hint_for(state, message)));
}

}  // namespace tryst::lua
