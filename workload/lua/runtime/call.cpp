#include "workload/lua/runtime/call.hpp"

#include <bit>
#include <new>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst::lua {

inline int Call::run_function(Call& call) {
  return call.script_.is_batch_full() ? call.run_with_full_batch() : call.function().body(call);
}

int Call::run_with_full_batch() {
  if (script_.is_within_try() && !script_.requests.in_thread()) return run_within_try();
  if (lua_isyieldable(state_) != 0) return after_batch(run_function);
  // The script cannot stop here, so the batch grows, by the rest of a loop too.
  const Bytes limit = interpreter().context().limits.script_memory;
  const std::size_t most = limit.count() / sizeof(Operation);
  if (!script_.repetition.is_over()) {
    if (!script_.repetition.fits_in(most)) throw std::bad_alloc();
    script_.unroll(most);
  }
  if (script_.batch().operations.size() > most) throw std::bad_alloc();
  return function().body(*this);
}

/// The call returns only once the run has executed it.
int Call::run_within_try() {
  const int results = function().body(*this);
  if (continuation_ || script_.batch().operations.empty()) return results;
  require_pausable();
  script_.results_held = results;
  return after_batch([](Call& call) { return call.script().results_held; });
}

int Call::invoke(auto body) {
  int results = -1;
  try {
    results = body(*this);
  } catch (const InputError& error) {
    note_error(error.what());
  } catch (const std::bad_alloc&) {
    interpreter().refuse_memory();
  }
  if (results < 0) return luaL_error(state_, "%s", interpreter().error.c_str());
  if (!continuation_) return results;
  return lua_yieldk(state_, 0, std::bit_cast<lua_KContext>(continuation_), resume);
}

int Call::enter(lua_State* state) {
  return Call(state).invoke([](Call& call) { return run_function(call); });
}

int Call::resume(lua_State* state, int /*status*/, lua_KContext continuation) {
  if (const Failure failure = Script::of(state).failure) return raise_failure(state, failure);
  return Call(state).invoke(std::bit_cast<Continuation>(continuation));
}

void Call::note_error(const char* cause) const {
  const std::string& name = function().name;
  interpreter().error = name.empty() ? cause : fmt::format("{}: {}", name, cause);
}

const Comm& Call::take_comm() {
  const bool is_comm = next_type() == LUA_TLIGHTUSERDATA || next_type() == LUA_TBOOLEAN;
  return is_comm ? find_comm(take("comm")) : script_.world;
}

Comm& Call::find_comm(const Argument& handle) const {
  const Handle found = handle.handle();
  if (found.kind != Handle::Kind::communicator) {
    if (handle.type() == LUA_TBOOLEAN && !handle.boolean()) {
      throw InputError("the communicator is COMM_NULL: this rank is not a member");
    }
    handle.reject("a communicator");
  }
  Comm& comm = found.index == 0 ? script_.world : script_.comms[found.index - 1];
  if (comm.is_freed) throw InputError("the communicator has been freed");
  return comm;
}

Rank Call::member(const Argument& argument, const Comm& comm) {
  lua_Integer number = 0;
  if (!argument.read(number) || number < 0 || number >= comm.size) reject_rank(argument, comm);
  return static_cast<Rank>(number);
}

Rank Call::special_peer(const Argument& argument, const Comm& comm, bool may_be_any) const {
  if (const Handle handle = argument.handle(); handle.kind == Handle::Kind::grid_peer) {
    if (comm.id != CommId::world)
      throw InputError("a grid peer serves only messages on COMM_WORLD");
    return script_.grid_peers.at(handle.index);
  }
  lua_Integer number = 0;
  if (argument.read(number) && number == null_peer) return no_peer;
  if (number != any_peer || !may_be_any) reject_rank(argument, comm);
  return any_source;
}

void Call::reject_rank(const Argument& argument, const Comm& comm) {
  lua_Integer number = 0;
  if (!argument.read(number)) argument.reject("a rank");
  if (number == any_peer || number == null_peer) {
    throw InputError(fmt::format("{} cannot be {}", argument.name(),
                                 number == any_peer ? "ANY_SOURCE" : "PROC_NULL"));
  }
  throw InputError(fmt::format("{} {} is out of range: the {} has {}, from 0 to {}",
                               argument.name(), number,
                               comm.id == CommId::world ? "job" : "communicator",
                               counted(comm.size, "rank"), comm.size - 1));
}

void Call::reject_extra(int most) const {
  throw InputError(fmt::format("too many arguments: {} where it takes {}", count_, most));
}

void Call::require_pausable() const {
  if (lua_isyieldable(state_) != 0) return;
  throw InputError(
      script_.requests.in_thread()
          ? "a thread cannot branch on the run, so it has no statuses or tests"
          : "the run cannot be consulted from within string.gsub, tostring or an error handler");
}

void Call::require_main_thread() const {
  if (script_.requests.in_thread()) throw InputError("it cannot be called within threads");
}

int raise_failure(lua_State* state, Failure failure) {
  const char* kind = name_of(failure.kind);
  lua_newtable(state);
  lua_pushstring(state, kind);
  lua_setfield(state, -2, "kind");
  if (failure.rank == no_peer) {
    lua_pushfstring(state, "%s: the communicator has been revoked", kind);
  } else {
    set_integer(state, "rank", failure.rank);
    lua_pushfstring(state, "%s: rank %d has died", kind, failure.rank);
  }
  lua_setfield(state, -2, "message");
  luaL_setmetatable(state, failure_type);
  return lua_error(state);
}

}  // namespace tryst::lua
