#include "workload/lua/script.hpp"

namespace tryst::lua {

Script::Script(Interpreter& interpreter)
    : random(interpreter.context().seed),
      interpreter_(interpreter),
      coroutine_(lua_newthread(interpreter.state())),
      anchor_(Interpreter::keep(interpreter.state())) {
  adopt(coroutine_);
}

void Script::begin(Rank rank) {
  world.rank = rank;
  world.size = interpreter_.communicator(CommId::world).size();
  random = Random(interpreter_.context().seed, rank);
  plans_taken = 0;
  operations_made = 0;
  requests.clear();
  comms.clear();
  windows.clear();
}

int Script::run(Batch& batch, std::int64_t most) {
  take_answers(batch);
  batch.operations.clear();
  batch.requests.clear();
  batch.statuses.clear();
  batch.created = CommId::none;
  batch.failure = {};
  batch_ = &batch;
  room_ = is_within_try() ? 0 : most;

  interpreter_.restart_steps();
  const int arguments = lua_status(coroutine_) == LUA_YIELD ? 0 : lua_gettop(coroutine_) - 1;
  int results = 0;
  const int status = lua_resume(coroutine_, nullptr, arguments, &results);
  batch.is_last = status == LUA_OK;
  batch.ignores_statuses = expected_.empty();
  batch.returns_failures = is_within_try();
  if (batch.is_last) release_values();
  return status;
}

void Script::release_values() {
  lua_settop(coroutine_, 0);
  for (const Expected& unread : expected_) Interpreter::drop(coroutine_, unread.owner);
  expected_.clear();
  if (globals_) Interpreter::drop(coroutine_, *globals_);
  globals_.reset();
}

void Script::retire() { Interpreter::drop(interpreter_.state(), anchor_); }

std::string Script::label() const {
  return is_rank() ? "rank " + std::to_string(world.rank) + ": " : "";
}

int Script::own_globals(lua_State* state) {
  Script& script = of(state);
  if (!script.globals_) {
    lua_newtable(state);
    Interpreter::push(state, script.interpreter_.globals_type);
    lua_setmetatable(state, -2);
    script.globals_ = Interpreter::keep(state);
  }
  Interpreter::push(state, *script.globals_);
  return 1;
}

void Script::expect_answers(std::size_t count, std::span<Status> statuses) {
  if (requests.in_thread() || count == 0) return;
  if (!statuses.empty()) {
    lua_pushvalue(coroutine_, -1);
    expected_.push_back({answers_due_, statuses, Interpreter::keep(coroutine_)});
  }
  answers_due_ += count;
}

void Script::take_answers(const Batch& batch) {
  created = batch.created;
  failure = batch.failure;
  if (failure) {
    for (const RequestSlot slot : batch.requests) requests.give_up(slot);
  }
  answers_due_ = 0;
  for (const Expected& expected : expected_) {
    std::size_t answer = expected.first_answer;
    for (Status& status : expected.statuses) {
      if (!status.complete && !failure) status = batch.statuses.at(answer++);
    }
    Interpreter::drop(interpreter_.state(), expected.owner);
  }
  expected_.clear();
}

}  // namespace tryst::lua
