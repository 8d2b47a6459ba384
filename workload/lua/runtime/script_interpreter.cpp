#include "workload/lua/runtime/script_interpreter.hpp"

#include <utility>

#include <fmt/format.h>

#include "sim/cancellation.hpp"
#include "sim/error.hpp"
#include "sim/text.hpp"
#include "workload/lua/runtime/call.hpp"

namespace tryst::lua {
namespace {

/// Collect when the heap has grown to this percentage of what was live.
constexpr int collector_pause = 300;
/// Making strings counts as work, or a loop that lengthens one would run for days.
constexpr std::int64_t bytes_per_step = 16;
constexpr int steps_per_hook = 128;

}  // namespace

void Function::push(lua_State* state) const {
  lua_pushlightuserdata(state, const_cast<Function*>(this));
  lua_pushcclosure(state, Call::enter, 1);
}

ScriptInterpreter::ScriptInterpreter(RunContext context, int shard)
    : context_(std::move(context)), shard_(shard), state_(lua_newstate(Heap::reallocate, &heap_)) {
  if (!state_) {
    refuse_memory();
    throw InputError(refusal_);
  }
  lua_gc(state_, LUA_GCINC, collector_pause, 0, 0);
}

void ScriptInterpreter::define(const std::string& name, std::function<int(Call&)> body) {
  functions_.push_back({name.starts_with("__") ? "" : name, std::move(body)});
  functions_.back().push(state_);
  lua_setfield(state_, -2, name.c_str());
}

bool ScriptInterpreter::compile(std::string_view text) {
  const std::string name = fmt::format("={}", script_chunk);
  return luaL_loadbufferx(state_, text.data(), text.size(), name.c_str(), "t") == LUA_OK;
}

void ScriptInterpreter::finish_setup(MemoryBudget& budget) {
  lua_gc(state_, LUA_GCCOLLECT);
  last_built_in_ = heap_.last_birth();
  heap_.charge_to(budget);
}

void ScriptInterpreter::start_counting(lua_State* coroutine) {
  const lua_Hook count = [](lua_State* state, lua_Debug* /*event*/) {
    Script::of(state).interpreter().take_steps(state, steps_per_hook);
  };
  lua_sethook(coroutine, count, LUA_MASKCOUNT, steps_per_hook);
}

void ScriptInterpreter::take_steps(lua_State* coroutine, std::int64_t steps) {
  if (is_cancelled()) refusal_ = "the script was stopped";
  const std::int64_t limit = context_.limits.script_steps;
  const std::int64_t string_bytes = heap_.long_string_bytes() - string_bytes_at_restart_;
  if (refusal_.empty() && steps <= limit - steps_ - string_bytes / bytes_per_step) {
    steps_ += steps;
    return;
  }
  if (refusal_.empty()) {
    refusal_ = fmt::format(
        "the script took more than {} without an MPI call or a compute; if that is no endless "
        "loop, raise the limit with --limit script_steps=N",
        counted(limit, "step"));
  }
  lua_pushnil(coroutine);
  lua_error(coroutine);
}

void ScriptInterpreter::refuse_memory() {
  if (heap_.is_starved()) {
    refusal_ = "the script ran out of memory: the system gives no more";
    return;
  }
  refusal_ = fmt::format(
      "the script ran out of memory, of which all ranks together may use {}; raise that with "
      "--limit script_memory=SIZE",
      to_string(context_.limits.script_memory));
}

}  // namespace tryst::lua
