#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <lua.hpp>

#include "sim/random.hpp"
#include "workload/lua/epochs.hpp"
#include "workload/lua/interpreter.hpp"
#include "workload/lua/requests.hpp"
#include "workload/program.hpp"

namespace tryst::lua {

/// One dimension of a Cartesian communicator.
struct Axis {
  Rank extent = 1;
  bool is_periodic = false;
};

/// A communicator as one of its ranks knows it.
struct Comm {
  enum class Topology : std::uint8_t { none, cartesian, graph };

  CommId id = CommId::world;
  Rank rank = 0;
  Rank size = 0;
  Topology topology = Topology::none;
  bool is_freed = false;
  std::vector<Axis> axes;
};

struct Window {
  Comm comm;
  Epochs epochs;
  /// Of the last call on it.
  std::uint32_t line = 0;
};

/// One rank's run of the script: a coroutine, and what the rank knows of its MPI objects. When the
/// rank has ended, it may serve another.
class Script {
 public:
  /// May raise a Lua error in the main state.
  explicit Script(Interpreter& interpreter);
  Script(const Script&) = delete;
  Script& operator=(const Script&) = delete;

  static Script& of(lua_State* coroutine) {
    return **static_cast<Script**>(lua_getextraspace(coroutine));
  }

  /// Makes this the script `of` the state.
  void adopt(lua_State* state) { *static_cast<Script**>(lua_getextraspace(state)) = this; }

  /// Forgets the last rank. The first `run` calls the function on the coroutine's stack.
  void begin(Rank rank);
  /// Takes the answers in `batch`, and runs until about `most` operations are in it, an answer is
  /// needed or the script ends. Returns Lua's status.
  int run(Batch& batch, std::int64_t most);
  /// Lets Lua collect the coroutine.
  void retire();

  Interpreter& interpreter() const { return interpreter_; }
  lua_State* coroutine() const { return coroutine_; }
  /// False until `begin`.
  bool is_rank() const { return world.size > 0; }
  /// "rank 3: " or nothing, to start a message.
  std::string label() const;
  Batch& batch() const { return *batch_; }
  bool is_batch_full() const { return room_ <= 0; }

  /// Within `try` the batch always counts as full, since each call must hear how it went.
  void enter_try() {
    ++tries_;
    room_ = 0;
  }
  void leave_try() { --tries_; }
  bool is_within_try() const { return tries_ > 0; }

  template <class Op>
  void add(Op&& operation, std::uint32_t line) {
    batch_->operations.emplace_back(std::forward<Op>(operation), line);
    --room_;
    interpreter_.restart_steps();
  }

  /// The operation just added gives this many answers. They go to those of `statuses` that are not
  /// complete, which belong to the value on top of the stack.
  void expect_answers(std::size_t count, std::span<Status> statuses = {});

  /// A lua_CFunction that gives the running script's table of globals, made on first use.
  static int own_globals(lua_State* state);

  Comm world;
  Requests requests;
  Random random;
  std::size_t plans_taken = 0;
  std::int64_t operations_made = 0;
  /// The communicator that the last batch made.
  CommId created = CommId::none;
  /// Of the last batch's call, and how many results it has on the stack if it has succeeded.
  Failure failure;
  int results_held = 0;
  /// By the index in their handles, in which the world is 0 and these count from 1.
  std::vector<Comm> comms;
  std::vector<Window> windows;

 private:
  struct Expected {
    std::size_t first_answer = 0;
    std::span<Status> statuses;
    Reference owner{};
  };

  void take_answers(const Batch& batch);
  void release_values();

  Interpreter& interpreter_;
  lua_State* coroutine_;
  Batch* batch_ = nullptr;
  std::int64_t room_ = 1;
  std::size_t answers_due_ = 0;
  std::vector<Expected> expected_;
  int tries_ = 0;
  Reference anchor_;
  std::optional<Reference> globals_;
};

}  // namespace tryst::lua
