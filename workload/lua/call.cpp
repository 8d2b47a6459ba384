#include "workload/lua/call.hpp"

#include <bit>
#include <new>

#include <fmt/core.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst::lua {

int Call::enter(lua_State* state) { return Call(state).invoke(run_function); }

int Call::resume(lua_State* state, int /*status*/, lua_KContext continuation) {
  return Call(state).invoke(std::bit_cast<Continuation>(continuation));
}

const Function& Call::function() const {
  return *static_cast<const Function*>(lua_touserdata(state_, lua_upvalueindex(1)));
}

int Call::run_function(Call& call) {
  if (call.script_.is_batch_full()) {
    if (lua_isyieldable(call.state_) != 0) return call.after_batch(run_function);
    const auto operations = static_cast<std::int64_t>(call.script_.batch().operations.size());
    if (Bytes(sizeof(Operation)) * operations > call.interpreter().context().limits.script_memory) {
      throw std::bad_alloc();
    }
  }
  return call.function().body(call);
}

int Call::invoke(Continuation body) {
  int results = -1;
  try {
    results = body(*this);
  } catch (const InputError& error) {
    const std::string& name = function().name;
    interpreter().error = fmt::format("{}{}{}", name, name.empty() ? "" : ": ", error.what());
  } catch (const std::bad_alloc&) {
    interpreter().refuse_memory();
  }
  if (results < 0) {
    return luaL_error(state_, "%s", interpreter().error.c_str());
  }
  if (!continuation_) return results;
  return lua_yieldk(state_, 0, std::bit_cast<lua_KContext>(continuation_), resume);
}

const Comm& Call::take_comm() {
  const int type = taken_ < count_ ? lua_type(state_, taken_ + 1) : LUA_TNONE;
  const bool is_comm = type == LUA_TLIGHTUSERDATA || type == LUA_TBOOLEAN;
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
  const Rank rank = peer(argument, comm);
  if (rank == no_peer) reject_rank(argument, comm);
  return rank;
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

void Call::reject_extra() const {
  throw InputError(fmt::format("too many arguments: {} where it takes {}", count_, taken_ + 1));
}

void Call::require_pausable() const {
  if (lua_isyieldable(state_) != 0) return;
  throw InputError(script_.requests.in_thread()
                       ? "a thread cannot branch on the run, so it has no statuses or tests"
                       : "the run cannot be consulted from within string.gsub or tostring");
}

void Call::require_main_thread() const {
  if (script_.requests.in_thread()) throw InputError("it cannot be called within threads");
}

}  // namespace tryst::lua
