#include <algorithm>
#include <vector>

#include "sim/error.hpp"
#include "workload/lua/library.hpp"
#include "workload/lua/status.hpp"
#include "workload/lua/values.hpp"

namespace tryst::lua {
namespace {

using Until = op::Wait::Until;

/// Where the calls here keep their argument and its statuses.
constexpr int requests_index = 1;
constexpr int statuses_index = 2;

void for_each_request(const Argument& requests, auto&& visit) {
  if (requests.is_table()) {
    requests.for_each("each entry", visit);
  } else {
    visit(requests);
  }
}

/// Whether the table has nothing but its entries 1 to n.
bool is_plain_list(lua_State* state, const Argument& table) {
  const auto length = static_cast<lua_Integer>(table.length());
  const auto next_key_after = [&](lua_Integer key) {
    const bool is_there = lua_rawgeti(state, table.index(), key) != LUA_TNIL;
    lua_pop(state, 1);
    is_there ? lua_pushinteger(state, key) : lua_pushnil(state);
    const bool has_next = lua_next(state, table.index()) != 0;
    lua_settop(state, requests_index);
    return has_next;
  };
  // A list that a constructor or a loop has made ends with its last entry, so most need no walk.
  constexpr lua_Integer always_walked = 4;
  if (length > always_walked && !next_key_after(length)) return true;
  for (lua_pushnil(state); lua_next(state, table.index()) != 0; lua_pop(state, 1)) {
    const lua_Integer key = lua_isinteger(state, -2) != 0 ? lua_tointeger(state, -2) : 0;
    if (key < 1 || key > length) {
      lua_settop(state, requests_index);
      return false;
    }
  }
  return true;
}

/// For a table with any keys, such as one indexed by rank.
RequestList list_values(const Call& call, const Argument& table) {
  lua_State* state = call.state();
  Script& script = call.script();
  std::vector<RequestSlot>& slots = script.batch().requests;
  const auto first = std::ssize(slots);
  script.requests.begin_list();
  for (lua_pushnil(state); lua_next(state, table.index()) != 0; lua_pop(state, 1)) {
    RequestSlot slot = 0;
    Requests::Entry* entry = find_request(call, {state, lua_gettop(state), "each entry"}, slot);
    if (!entry || !entry->is_active) continue;
    script.requests.list_once(*entry);
    slots.push_back(slot);
  }
  // Lua's own order differs from process to process.
  std::sort(slots.begin() + first, slots.end());
  const auto count = static_cast<std::uint32_t>(std::ssize(slots) - first);
  script.expect_answers(count);
  return {static_cast<std::uint32_t>(first), count};
}

/// Lists the active requests in the batch. If `wants_statuses`, pushes one for each request given.
RequestList list_active(const Call& call, const Argument& requests, bool wants_statuses) {
  Script& script = call.script();
  lua_settop(call.state(), requests_index);
  if (requests.is_table() && !is_plain_list(call.state(), requests)) {
    if (!wants_statuses) return list_values(call, requests);
    throw InputError(
        "its results go by position, so its requests must be a list with the keys 1 to n; put "
        "false in any gap");
  }
  std::span<Status> statuses;
  if (wants_statuses) {
    statuses = requests.is_table() ? push_status_list(call, requests.length()) : push_status(call);
  }
  std::vector<RequestSlot>& slots = script.batch().requests;
  const std::size_t first = slots.size();
  std::size_t position = 0;
  script.requests.begin_list();
  for_each_request(requests, [&](const Argument& request) {
    RequestSlot slot = 0;
    if (Requests::Entry* entry = find_request(call, request, slot); entry && entry->is_active) {
      script.requests.list_once(*entry);
      slots.push_back(slot);
    } else if (wants_statuses) {
      statuses[position] = empty_status;
    }
    ++position;
  });
  script.expect_answers(slots.size() - first, statuses);
  return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(slots.size() - first)};
}

Argument take_requests(Call& call, Until until) {
  const Argument requests = call.take_last(until == Until::one ? "its argument" : "its requests");
  if (until == Until::one && (requests.index() == 0 || requests.is_table())) {
    requests.reject("a request");
  }
  if (until != Until::one && !requests.is_table()) requests.reject("a list");
  return requests;
}

/// For the calls whose outcome is known without the run.
int complete_all(const Call& call, RequestList list) {
  Script& script = call.script();
  for (const RequestSlot slot : script.batch().slots(list)) script.requests.complete(slot);
  return call.discards_results() ? 0 : 1;
}

int wait_call(Call& call, Until until) {
  const RequestList list = list_active(call, take_requests(call, until), !call.discards_results());
  if (list.count > 0) call.emit(op::Wait{list, until});
  return complete_all(call, list);
}

int poll_until_call(Call& call) {
  const Argument requests = call.take("its requests");
  const Time interval = call.take_last("the interval").time();
  const RequestList list = list_active(call, requests, !call.discards_results());
  if (list.count > 0) call.emit(op::PollUntil{list, interval});
  return complete_all(call, list);
}

struct Outcome {
  /// Of the requests that the run completed, counting from 1.
  std::vector<int> positions;
  bool has_active = false;
};

Outcome complete_answered(const Call& call) {
  const std::span<const Status> statuses = statuses_at(call.state(), statuses_index);
  Outcome outcome;
  int position = 0;
  for_each_request({call.state(), requests_index, ""}, [&](const Argument& request) {
    const bool is_complete = statuses[position++].complete;
    RequestSlot slot = 0;
    const Requests::Entry* entry = find_request(call, request, slot);
    if (!entry || !entry->is_active) return;
    outcome.has_active = true;
    if (!is_complete) return;
    call.script().requests.complete(slot);
    outcome.positions.push_back(position);
  });
  return outcome;
}

/// Pushes whether a test succeeded, which it does if there was nothing to test.
bool push_success(const Call& call, const Outcome& outcome) {
  const bool success = !outcome.has_active || !outcome.positions.empty();
  lua_pushboolean(call.state(), static_cast<int>(success));
  return success;
}

int push_first_completed(const Call& call, const Outcome& outcome) {
  if (outcome.positions.empty()) {
    lua_pushnil(call.state());
    return 1;
  }
  const int position = outcome.positions.front();
  lua_pushinteger(call.state(), position);
  push_status(call).front() = statuses_at(call.state(), statuses_index)[position - 1];
  return 2;
}

int test_result(Call& call) {
  if (!push_success(call, complete_answered(call))) return 1;
  lua_pushvalue(call.state(), statuses_index);
  return 2;
}

int waitany_result(Call& call) { return push_first_completed(call, complete_answered(call)); }

int testany_result(Call& call) {
  const Outcome outcome = complete_answered(call);
  return push_success(call, outcome) ? 1 + push_first_completed(call, outcome) : 1;
}

int some_result(Call& call) {
  const std::vector<int> positions = complete_answered(call).positions;
  const std::span<const Status> all = statuses_at(call.state(), statuses_index);
  push_integers(call.state(), positions);
  std::ranges::transform(positions, push_status_list(call, positions.size()).begin(),
                         [&](int position) { return all[position - 1]; });
  return 2;
}

/// A call whose outcome only the run can tell.
struct Inquiry {
  const char* name;
  Until until;
  bool blocking;
  Call::Continuation result;

  int operator()(Call& call) const {
    call.require_pausable();
    const RequestList list = list_active(call, take_requests(call, until), true);
    if (list.count == 0) return result(call);
    call.emit(op::Wait{list, until, blocking});
    return call.after_batch(result);
  }
};

}  // namespace

void define_completion_calls(Interpreter& interpreter) {
  interpreter.define("wait", [](Call& call) { return wait_call(call, Until::one); });
  interpreter.define("waitall", [](Call& call) { return wait_call(call, Until::all); });
  interpreter.define("poll_until", poll_until_call);
  for (const Inquiry& inquiry : {
           Inquiry{"waitany", Until::any, true, waitany_result},
           Inquiry{"waitsome", Until::some, true, some_result},
           Inquiry{"test", Until::one, false, test_result},
           Inquiry{"testall", Until::all, false, test_result},
           Inquiry{"testany", Until::any, false, testany_result},
           Inquiry{"testsome", Until::some, false, some_result},
       }) {
    interpreter.define(inquiry.name, inquiry);
  }
}

}  // namespace tryst::lua
