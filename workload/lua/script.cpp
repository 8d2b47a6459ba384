#include "workload/lua/script.hpp"

#include <cassert>

namespace tryst::lua {

Script::Script(Interpreter& interpreter)
    : random(interpreter.context().seed),
      interpreter_(interpreter),
      coroutine_(lua_newthread(interpreter.state())),
      anchor_(Interpreter::keep(interpreter.state())) {
  *static_cast<Script**>(lua_getextraspace(coroutine_)) = this;
  interpreter.limit_steps(coroutine_);
  lua_pushboolean(interpreter.state(), 0);
  globals_ = Interpreter::keep(interpreter.state());
}

void Script::begin(Rank rank) {
  world.rank = rank;
  world.size = interpreter_.communicator(CommId::world).size();
  random = Random(interpreter_.context().seed, rank);
  requests.clear();
  comms.clear();
  windows.clear();
}

int Script::run(Batch& batch, std::size_t most) {
  take_answers(batch);
  batch.operations.clear();
  batch.requests.clear();
  batch.statuses.clear();
  batch.created = CommId::none;
  batch_ = &batch;
  most_operations_ = most;

  interpreter_.restart_steps();
  const int arguments = lua_status(coroutine_) == LUA_YIELD ? 0 : lua_gettop(coroutine_) - 1;
  int results = 0;
  const int status = lua_resume(coroutine_, nullptr, arguments, &results);
  batch.is_last = status == LUA_OK;
  if (batch.is_last) {
    lua_settop(coroutine_, 0);
    for (const Expected& unread : expected_) Interpreter::drop(coroutine_, unread.owner);
    expected_.clear();
  }
  return status;
}

void Script::retire() {
  Interpreter::drop(interpreter_.state(), globals_);
  Interpreter::drop(interpreter_.state(), anchor_);
}

std::string Script::label() const {
  return is_rank() ? "rank " + std::to_string(world.rank) + ": " : "";
}

void Script::set_globals() {
  lua_rawseti(coroutine_, LUA_REGISTRYINDEX, static_cast<int>(globals_));
}

void Script::expect_answers(std::span<Status> statuses) {
  if (requests.in_thread()) return;
  lua_pushvalue(coroutine_, -1);
  expected_.push_back({statuses, Interpreter::keep(coroutine_)});
}

void Script::take_answers(const Batch& batch) {
  created = batch.created;
  auto answer = batch.statuses.begin();
  for (const Expected& expected : expected_) {
    for (Status& status : expected.statuses) {
      if (status.complete) continue;
      assert(answer != batch.statuses.end());
      status = *answer++;
    }
    Interpreter::drop(interpreter_.state(), expected.owner);
  }
  expected_.clear();
}

}  // namespace tryst::lua
