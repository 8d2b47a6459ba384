#include "workload/lua/interpreter.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "sim/error.hpp"
#include "sim/text.hpp"
#include "workload/lua/call.hpp"

namespace tryst::lua {
namespace {

/// Collect when the heap has grown to this percentage of what was live.
constexpr int collector_pause = 300;
/// Allocation counts as work, or a loop that lengthens a string would run for days.
constexpr std::int64_t bytes_per_step = 16;

int steps_between_checks(const Limits& limits) {
  return static_cast<int>(std::clamp<std::int64_t>(limits.script_steps / 16, 1, 1000));
}

}  // namespace

Interpreter::Interpreter(const RunContext& context)
    : context_(context),
      heap_(context.limits.script_memory),
      state_(lua_newstate(Heap::reallocate, &heap_)) {
  if (!state_) {
    refuse_memory();
    throw InputError(refusal_);
  }
  lua_gc(state_, LUA_GCINC, collector_pause, 0, 0);
}

void Interpreter::limit_steps(lua_State* coroutine) const {
  lua_sethook(coroutine, count_steps, LUA_MASKCOUNT, steps_between_checks(context_.limits));
}

void Interpreter::push_function(Function function) {
  functions_.push_back(std::move(function));
  lua_pushlightuserdata(state_, &functions_.back());
  lua_pushcclosure(state_, Call::enter, 1);
}

void Interpreter::define(const std::string& name, std::function<int(Call&)> body) {
  push_function({name.starts_with("__") ? "" : name, std::move(body)});
  lua_setfield(state_, -2, name.c_str());
}

bool Interpreter::compile(lua_State* state, std::string_view text, std::string_view chunk) {
  const std::string name = fmt::format("={}", chunk);
  return luaL_loadbufferx(state, text.data(), text.size(), name.c_str(), "t") == LUA_OK;
}

void Interpreter::refuse_memory() {
  refusal_ = fmt::format(
      "the script ran out of memory, of which all ranks together may use {}; raise that with "
      "--limit script_memory=SIZE",
      to_string(context_.limits.script_memory));
}

void Interpreter::count_steps(lua_State* state, lua_Debug* /*frame*/) {
  Interpreter& self = Script::of(state).interpreter();
  const std::int64_t limit = self.context_.limits.script_steps;
  const std::int64_t allocated = self.heap_.turnover() - self.turnover_at_restart_;
  const bool is_within = self.steps_ + allocated / bytes_per_step <= limit;
  self.steps_ += lua_gethookcount(state);
  if (is_within) return;
  self.refusal_ = fmt::format(
      "the script took more than {} without an MPI call or a compute; if that is no endless "
      "loop, raise the limit with --limit script_steps=N",
      counted(limit, "step"));
  lua_pushnil(state);
  lua_error(state);
}

}  // namespace tryst::lua
