#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include <lua.hpp>

#include "workload/lua/runtime/grid_peers.hpp"
#include "workload/lua/state/heap.hpp"
#include "workload/lua/state/key_order.hpp"
#include "workload/lua/state/memo.hpp"
#include "workload/lua/state/script_line.hpp"
#include "workload/lua/state/values.hpp"
#include "workload/program.hpp"

namespace tryst::lua {

class Call;

/// A function of ours that scripts call. It pushes its results and returns their number, and
/// throws InputError for a wrong call.
struct Function {
  /// If not empty, it starts the function's error messages.
  std::string name;
  std::function<int(Call&)> body;

  /// As a Lua value, which it must outlive.
  void push(lua_State* state) const;
};

/// What ranks have done with globals that did not exist, for the warning about misspelt names.
struct GlobalUses {
  /// With the lowest line that did so.
  std::map<std::string, std::int64_t, std::less<>> read_as_nil;
  std::set<std::string, std::less<>> assigned;
};

/// The Lua state that the ranks of one shard share, and the limits on what they do in it.
class ScriptInterpreter {
 public:
  explicit ScriptInterpreter(RunContext context, int shard = 0);

  lua_State* state() const { return state_; }
  const RunContext& context() const { return context_; }
  const Communicator& communicator(CommId id) const { return (*context_.communicators)[id]; }
  bool holds(Rank rank) const { return context_.shard_of(rank) == shard_; }
  Heap& heap() { return heap_; }

  /// Sets a field of the table on top of the stack.
  void define(const std::string& name, std::function<int(Call&)> body);
  /// Compiles the user's text, and pushes the function or else the message.
  bool compile(std::string_view text);
  /// What exists now is built in: all ranks share it, and none can change it. The rest is theirs,
  /// and counts against the budget.
  void finish_setup(MemoryBudget& budget);
  bool is_built_in(std::int64_t birth) const { return birth <= last_built_in_; }

  /// Counts the coroutine's instructions as steps, afresh.
  static void start_counting(lua_State* coroutine);
  /// The limit on steps applies from here.
  void restart_steps() {
    steps_ = 0;
    string_bytes_at_restart_ = heap_.long_string_bytes();
  }
  /// For work done in C++.
  void add_steps(std::int64_t steps) { steps_ += steps; }
  /// The same, but raises a Lua error if the run is past a limit.
  void take_steps(lua_State* coroutine, std::int64_t steps);

  /// Why the run is refused, once it has passed a limit. A script cannot catch that.
  const std::string& refusal() const { return refusal_; }
  void refuse_memory();

 private:
  RunContext context_;
  int shard_;
  Heap heap_;
  lua_State* state_;
  std::deque<Function> functions_;
  std::int64_t last_built_in_ = 0;
  std::int64_t steps_ = 0;
  std::int64_t string_bytes_at_restart_ = 0;
  std::string refusal_;

 public:
  KeyOrder key_order{heap_};
  GlobalUses global_uses;
  GridPeers grid_peers;
  Memo<parse_bytes> sizes;
  Memo<parse_time> times;
  /// Of calls that give neither `buffer` nor `library`.
  DataPath usual_path = DataPath::host;
  /// The calls that NCCL was to make by `usual_path`, and does not have.
  std::set<std::string_view> left_to_mpi;
  /// The compiled script.
  Reference main{};
  /// Metatables.
  Reference globals_type{};
  Reference string_type{};
  Reference status_type{};
  Reference status_list_type{};
  /// A script has called `load`, so not every Lua function is in the user's file.
  bool has_other_chunks = false;
  /// The function of a `planned` call is running, on behalf of all ranks.
  bool is_planning = false;
  /// The message of the C++ exception that is becoming a Lua error.
  std::string error;
};

}  // namespace tryst::lua
