#pragma once

#include <cstdint>
#include <span>
#include <string>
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

  /// Forgets the last rank. The first `run` calls the function on the coroutine's stack.
  void begin(Rank rank);
  /// Takes the answers in `batch`, and runs until about `most` operations are in it, an answer is
  /// needed or the script ends. Returns Lua's status.
  int run(Batch& batch, std::size_t most);
  /// Lets Lua collect the coroutine.
  void retire();

  Interpreter& interpreter() const { return interpreter_; }
  lua_State* coroutine() const { return coroutine_; }
  /// False until `begin`.
  bool is_rank() const { return world.size > 0; }
  /// "rank 3: " or nothing, to start a message.
  std::string label() const;
  Batch& batch() const { return *batch_; }
  bool is_batch_full() const { return batch_->operations.size() >= most_operations_; }

  /// Pops the rank's table of globals.
  void set_globals();
  void push_globals() const { Interpreter::push(coroutine_, globals_); }

  /// The next answers of this batch go to those of `statuses` that are not complete. They belong to
  /// the value on top of the stack.
  void expect_answers(std::span<Status> statuses);

  Comm world;
  Requests requests;
  Random random;
  /// The communicator that the last batch made.
  CommId created = CommId::none;
  /// By the index in their handles, in which the world is 0 and these count from 1.
  std::vector<Comm> comms;
  std::vector<Window> windows;

 private:
  struct Expected {
    std::span<Status> statuses;
    Reference owner;
  };

  void take_answers(const Batch& batch);

  Interpreter& interpreter_;
  lua_State* coroutine_;
  Batch* batch_ = nullptr;
  std::size_t most_operations_ = 0;
  std::vector<Expected> expected_;
  Reference anchor_;
  Reference globals_{};
};

}  // namespace tryst::lua
