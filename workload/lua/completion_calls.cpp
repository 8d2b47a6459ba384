#include <algorithm>
#include <vector>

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

/// Lists the active requests in the batch. If `wants_statuses`, pushes one for each request given.
RequestList list_active(const Call& call, const Argument& requests, bool wants_statuses) {
  Script& script = call.script();
  lua_settop(call.state(), requests_index);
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
