#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include <lua.hpp>

#include "workload/lua/call_sites.hpp"
#include "workload/lua/heap.hpp"
#include "workload/lua/memo.hpp"
#include "workload/program.hpp"

namespace tryst::lua {

class Call;

/// A function of ours that scripts call. It pushes its results and returns their number, and
/// throws InputError for a wrong call.
struct Function {
  /// If not empty, it starts the function's error messages.
  std::string name;
  std::function<int(Call&)> body;
};

/// A Lua value that the registry keeps alive.
enum class Reference : int {};

/// The one Lua state that all the ranks of a run share, and its limits.
class Interpreter {
 public:
  explicit Interpreter(const RunContext& context);

  lua_State* state() const { return state_; }
  const RunContext& context() const { return context_; }
  const Communicator& communicator(CommId id) const { return (*context_.communicators)[id]; }

  void push_function(Function function);
  /// Sets a field of the table on top of the stack.
  void define(const std::string& name, std::function<int(Call&)> body);
  /// Compiles text, and pushes the function or else the message.
  static bool compile(lua_State* state, std::string_view text, std::string_view chunk);

  /// Pops the value.
  static Reference keep(lua_State* state) { return Reference{luaL_ref(state, LUA_REGISTRYINDEX)}; }
  static void push(lua_State* state, Reference value) {
    lua_rawgeti(state, LUA_REGISTRYINDEX, static_cast<int>(value));
  }
  static void drop(lua_State* state, Reference value) {
    luaL_unref(state, LUA_REGISTRYINDEX, static_cast<int>(value));
  }

  /// The `step_counter` of rewrite.hpp, a lua_CFunction.
  static int count_steps(lua_State* state);
  /// The limit on steps applies from here.
  void restart_steps() {
    steps_ = 0;
    turnover_at_restart_ = heap_.turnover();
  }
  /// For work done in C++.
  void add_steps(std::int64_t steps) { steps_ += steps; }

  /// Why the run is refused, once it has passed a limit. A script cannot catch that.
  const std::string& refusal() const { return refusal_; }
  void refuse_memory();

  CallSites call_sites;
  /// Globals that were read while nil, with the first line that did so.
  std::map<std::string, std::int64_t, std::less<>> unset_globals;
  Memo<parse_bytes> sizes;
  Memo<parse_time> times;
  /// Metatables.
  Reference globals_type{};
  Reference status_type{};
  Reference status_list_type{};
  /// The message of the C++ exception that is becoming a Lua error.
  std::string error;

 private:
  RunContext context_;
  Heap heap_;
  lua_State* state_;
  std::deque<Function> functions_;
  std::int64_t steps_ = 0;
  std::int64_t turnover_at_restart_ = 0;
  std::string refusal_;
};

}  // namespace tryst::lua
