// Calls for scripts that decide where work goes. Messages carry no data, so such a decision cannot
// be sent: it is made for all ranks at once, and the script sends messages of its size.
#include <limits>
#include <utility>
#include <vector>

#include "sim/error.hpp"
#include "workload/lua/library.hpp"

namespace tryst::lua {
namespace {

constexpr int deepest_entry = 32;

/// Replaces the value on top of the stack with a copy that shares nothing with it.
void replace_with_copy(lua_State* state, int depth) {
  const int type = lua_type(state, -1);
  if (type == LUA_TNIL || type == LUA_TBOOLEAN || type == LUA_TNUMBER || type == LUA_TSTRING) {
    return;
  }
  if (type != LUA_TTABLE) {
    throw InputError("an entry may hold only numbers, text, booleans and tables of them");
  }
  if (depth == deepest_entry) throw InputError("an entry holds itself, or is nested too deeply");
  luaL_checkstack(state, 5, nullptr);
  const int original = lua_gettop(state);
  lua_newtable(state);
  lua_pushnil(state);
  while (lua_next(state, original) != 0) {
    replace_with_copy(state, depth + 1);
    lua_pushvalue(state, -2);
    replace_with_copy(state, depth + 1);
    lua_insert(state, -2);
    lua_rawset(state, original + 1);
  }
  lua_replace(state, original);
}

void require_no_rank(lua_State* state, int function) {
  for (int upvalue = 1; const char* name = lua_getupvalue(state, function, upvalue); ++upvalue) {
    lua_pop(state, 1);
    if (std::string_view(name) == "rank") {
      throw InputError("the function runs once for all ranks, so it cannot use rank");
    }
  }
}

/// The first rank to reach its nth call of `planned` makes the nth plan.
class Plans {
 public:
  int operator()(Call& call) {
    call.require_main_thread();
    const Argument planner = call.take_last("the planner");
    if (planner.type() != LUA_TFUNCTION) planner.reject("a function");
    Script& script = call.script();
    if (script.plans_taken == entries_.size()) make_plan(call, planner);

    lua_State* state = call.state();
    Interpreter::push(state, entries_[script.plans_taken++]);
    lua_rawgeti(state, -1, script.world.rank);
    lua_pushnil(state);
    lua_rawseti(state, -3, script.world.rank);
    return 1;
  }

 private:
  /// An error in the planner leaves by longjmp, so nothing here has a destructor.
  void make_plan(const Call& call, const Argument& planner) {
    lua_State* state = call.state();
    Script& script = call.script();
    require_no_rank(state, planner.index());

    const auto calls_made = [&] { return script.batch().operations.size() + script.plans_taken; };
    const std::size_t calls_before = calls_made();
    // Ranks' streams count up from 0, and math.randomseed has the last.
    const std::uint64_t stream = std::numeric_limits<std::uint64_t>::max() - 1 - entries_.size();
    const Random own_random =
        std::exchange(script.random, Random(call.interpreter().context().seed, stream));
    lua_pushvalue(state, planner.index());
    Interpreter::push(state, carried_);
    lua_call(state, 1, 2);
    script.random = own_random;
    if (calls_made() != calls_before) {
      throw InputError("the function cannot communicate, compute or call planned");
    }
    Interpreter::drop(state, std::exchange(carried_, Interpreter::keep(state)));

    const Argument by_rank(state, lua_gettop(state), "the function's result");
    if (!by_rank.is_table()) by_rank.reject("a table with an entry for each rank");
    lua_newtable(state);
    for (Rank rank = 0; rank < script.world.size; ++rank) {
      lua_rawgeti(state, by_rank.index(), rank);
      replace_with_copy(state, 0);
      lua_rawseti(state, -2, rank);
    }
    entries_.push_back(Interpreter::keep(state));
  }

  /// For each plan, the entries that their ranks have yet to take.
  std::vector<Reference> entries_;
  /// What the last planner left for the next.
  Reference carried_{LUA_REFNIL};
};

int hops_call(Call& call) {
  const Rank from = Call::member(call.take("the first rank"), call.script().world);
  const Rank to = Call::member(call.take_last("the second rank"), call.script().world);
  const auto& hops = call.interpreter().context().hops;
  if (!hops) throw InputError("only the simulator knows the network's routes");
  lua_pushinteger(call.state(), hops(from, to));
  return 1;
}

}  // namespace

void define_planning_calls(Interpreter& interpreter) {
  interpreter.define("planned", Plans());
  interpreter.define("hops", hops_call);
}

}  // namespace tryst::lua
