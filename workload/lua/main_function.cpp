#include "workload/lua/main_function.hpp"

#include <optional>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "workload/lua/rewrite.hpp"
#include "workload/lua/script.hpp"
#include "workload/lua/tokens.hpp"

namespace tryst::lua {
namespace {

using Words = std::set<std::string_view>;

Words words_of(std::string_view text) {
  Words words;
  for (const Token& token : tokenise(text)) {
    if (token.kind == Token::Kind::word) words.insert(token.text);
  }
  return words;
}

/// The result of a call, as a literal. Nothing for a table, which ranks cannot share, or for an
/// error, which must wait for a rank to reach its line.
std::optional<std::string> literal_result(lua_State* state, std::string_view call) {
  const std::string text = fmt::format(
      R"(local v = {} if type(v) ~= "table" then return (("%q"):format(v):gsub("\n", "n")) end)",
      call);
  const bool has_run =
      Interpreter::compile(state, text, prelude_chunk) && lua_pcall(state, 0, 1, 0) == LUA_OK;
  std::optional<std::string> literal;
  if (has_run && !lua_isnil(state, -1)) literal = lua_tostring(state, -1);
  lua_pop(state, 1);
  return literal;
}

/// "local send, recv = send, recv;" for the shared globals among `words`.
std::string local_copies(lua_State* state, const Words& words) {
  std::vector<std::string_view> names;
  lua_pushglobaltable(state);
  for (const std::string_view word : words) {
    lua_pushlstring(state, word.data(), word.size());
    if (lua_rawget(state, -2) != LUA_TNIL) names.push_back(word);
    lua_pop(state, 1);
  }
  lua_pop(state, 1);
  return names.empty() ? "" : fmt::format("local {0} = {0};", fmt::join(names, ", "));
}

/// Pushes the function, or else the message. `once` and `start` go on the script's first line.
bool push_wrapped(lua_State* state, std::string_view once, std::string_view start,
                  std::string_view body) {
  const bool has_varargs = body.find("...") != std::string_view::npos;
  const std::string text =
      fmt::format("local {}, __tryst_globals = ... {} return function(__tryst_rank{}) {} {}\nend",
                  step_counter, once, has_varargs ? ", ..." : "", start, body);
  if (!Interpreter::compile(state, text, script_chunk)) return false;
  lua_pushcfunction(state, Interpreter::count_steps);
  lua_pushcfunction(state, Script::own_globals);
  lua_call(state, 2, 1);
  return true;
}

bool uses_globals(lua_State* state) {
  for (int upvalue = 1; const char* name = lua_getupvalue(state, -1, upvalue); ++upvalue) {
    lua_pop(state, 1);
    if (std::string_view(name) == "_ENV") return true;
  }
  return false;
}

/// A script that never handles its table of globals cannot tell them from locals. Those are quicker
/// to reach, and a script that has no other globals needs no table. This fails if it would pass
/// Lua's limit on locals.
bool push_with_local_globals(lua_State* state, const std::string& text) {
  const std::string body = with_step_counts(text);
  const std::string copies = local_copies(state, words_of(text));
  const std::string start = copies + " local rank = __tryst_rank;";
  if (!push_wrapped(state, copies, start, body)) return false;
  if (!uses_globals(state)) return true;
  lua_pop(state, 1);
  return push_wrapped(state, copies, start + " local _ENV = __tryst_globals();", body);
}

}  // namespace

bool push_main_function(Interpreter& interpreter, std::string_view text,
                        std::string_view constant_function) {
  lua_State* state = interpreter.state();
  const auto mentions = [words = words_of(text)](std::string_view word) {
    return words.contains(word);
  };
  if (!mentions("_G") && !mentions("_ENV") && !mentions("load")) {
    const std::string folded =
        with_calls_folded(text, constant_function,
                          [&](std::string_view call) { return literal_result(state, call); });
    if (push_with_local_globals(state, folded)) return true;
    lua_pop(state, 1);
  }
  return push_wrapped(state, "", "local _ENV = __tryst_globals() rank = __tryst_rank;",
                      with_step_counts(text));
}

}  // namespace tryst::lua
