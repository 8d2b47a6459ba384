#include "workload/lua/status.hpp"

#include <array>
#include <memory>
#include <utility>

#include "sim/error.hpp"
#include "workload/lua/values.hpp"

namespace tryst::lua {
namespace {

/// The start of the userdata. It points at the rest, or into a list that is its user value.
using StatusSpan = std::span<Status>;

StatusSpan push_with_storage(lua_State* state, Reference type, std::size_t count) {
  auto* header = static_cast<StatusSpan*>(
      lua_newuserdatauv(state, sizeof(StatusSpan) + count * sizeof(Status), 0));
  auto* statuses = reinterpret_cast<Status*>(header + 1);
  std::uninitialized_default_construct_n(statuses, count);
  Interpreter::push(state, type);
  lua_setmetatable(state, -2);
  return *std::construct_at(header, statuses, count);
}

int answered_status_field(Call& call) {
  static constexpr std::array<std::string_view, 4> fields{"source", "tag", "bytes", "cancelled"};
  const Status& status = statuses_at(call.state(), 1).front();
  if (!status.complete) throw InputError("a call within threads gives no status");
  const std::string_view field = fields[Argument(call.state(), 2, "status field").choice(fields)];
  if (field == "source") call.push_peer(status.source);
  if (field == "tag") lua_pushinteger(call.state(), status.tag);
  if (field == "bytes") lua_pushinteger(call.state(), status.bytes.count());
  if (field == "cancelled") lua_pushboolean(call.state(), static_cast<int>(status.cancelled));
  return 1;
}

int status_field(Call& call) {
  if (statuses_at(call.state(), 1).front().complete) return answered_status_field(call);
  call.require_pausable();
  return call.after_batch(answered_status_field);
}

int status_list_entry(Call& call) {
  lua_State* state = call.state();
  const StatusSpan list = statuses_at(state, 1);
  const lua_Integer position = lua_tointeger(state, 2);
  if (position < 1 || std::cmp_greater(position, list.size())) return 0;
  std::construct_at(static_cast<StatusSpan*>(lua_newuserdatauv(state, sizeof(StatusSpan), 1)),
                    list.subspan(position - 1, 1));
  lua_pushvalue(state, 1);
  lua_setiuservalue(state, -2, 1);
  Interpreter::push(state, call.interpreter().status_type);
  lua_setmetatable(state, -2);
  return 1;
}

int status_list_length(Call& call) {
  lua_pushinteger(call.state(), std::ssize(statuses_at(call.state(), 1)));
  return 1;
}

}  // namespace

void define_status_types(Interpreter& interpreter) {
  push_metatable(interpreter.state(), "status");
  interpreter.define("__index", status_field);
  interpreter.status_type = Interpreter::keep(interpreter.state());

  push_metatable(interpreter.state(), "statuses");
  interpreter.define("__index", status_list_entry);
  interpreter.define("__len", status_list_length);
  interpreter.status_list_type = Interpreter::keep(interpreter.state());
}

std::span<Status> push_status(const Call& call) {
  return push_with_storage(call.state(), call.interpreter().status_type, 1);
}

std::span<Status> push_status_list(const Call& call, std::size_t count) {
  return push_with_storage(call.state(), call.interpreter().status_list_type, count);
}

std::span<Status> statuses_at(lua_State* state, int index) {
  return *static_cast<StatusSpan*>(lua_touserdata(state, index));
}

}  // namespace tryst::lua
