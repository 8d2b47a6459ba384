#include "workload/lua/interpreter.hpp"

#include <utility>

#include <fmt/core.h>

#include "sim/error.hpp"
#include "sim/text.hpp"
#include "workload/lua/call.hpp"
#include "workload/lua/rewrite.hpp"

namespace tryst::lua {
namespace {

/// Collect when the heap has grown to this percentage of what was live.
constexpr int collector_pause = 300;
/// Allocation counts as work, or a loop that lengthens a string would run for days.
constexpr std::int64_t bytes_per_step = 16;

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
  if (heap_.is_starved()) {
    refusal_ = "the script ran out of memory: the system gives no more";
    return;
  }
  refusal_ = fmt::format(
      "the script ran out of memory, of which all ranks together may use {}; raise that with "
      "--limit script_memory=SIZE",
      to_string(context_.limits.script_memory));
}

int Interpreter::count_steps(lua_State* state) {
  Interpreter& self = Script::of(state).interpreter();
  const std::int64_t limit = self.context_.limits.script_steps;
  const std::int64_t allocated = self.heap_.turnover() - self.turnover_at_restart_;
  self.steps_ += Frame(state).value<lua_Integer>(1);
  lua_pushinteger(state, passes_per_count);
  if (self.steps_ + allocated / bytes_per_step <= limit) return 1;
  self.refusal_ = fmt::format(
      "the script took more than {} without an MPI call or a compute; if that is no endless "
      "loop, raise the limit with --limit script_steps=N",
      counted(limit, "step"));
  return lua_error(state);
}

}  // namespace tryst::lua
