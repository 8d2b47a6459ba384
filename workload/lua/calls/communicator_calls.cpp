#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"
#include "workload/lua/calls/library.hpp"
#include "workload/lua/state/values.hpp"

namespace tryst::lua {
namespace {

constexpr int undefined_color = -1;

int comm_split_call(Call& call) {
  const Comm& parent = call.take_comm();
  const int color = call.take("the color").integer(undefined_color);
  const Argument key = call.take_last("the key");
  return create_communicator(
      call, parent, {color, key.is_given() ? key.integer(std::numeric_limits<int>::min()) : 0},
      Keys::gathered);
}

int comm_dup_call(Call& call) {
  const Comm& parent = call.comm(call.take_last("its argument"));
  const auto edges = call.interpreter().communicator(parent.id).edges_from(parent.rank);
  return create_communicator(call, parent, {.edges = {edges.begin(), edges.end()}}, Keys::known,
                             parent);
}

int comm_free_call(Call& call) {
  Comm& comm = call.comm(call.take_last("its argument"));
  if (comm.id == CommId::world) throw InputError("COMM_WORLD cannot be freed");
  comm.is_freed = true;
  ++call.script().side_effects;
  return 0;
}

int comm_rank_call(Call& call) {
  if (call.interpreter().is_planning) {
    throw InputError("a function of planned runs once for all ranks, so it has no rank");
  }
  call.script().depends_on_rank = true;
  lua_pushinteger(call.state(), call.comm(call.take_last("its argument")).rank);
  return 1;
}

int comm_size_call(Call& call) {
  lua_pushinteger(call.state(), call.comm(call.take_last("its argument")).size);
  return 1;
}

GraphEdge read_edge(const Argument& entry, const Comm& comm) {
  if (!entry.is_table()) entry.reject("a table such as { destination = 1, bytes = 80 }");
  const auto [destination, bytes, values] = entry.fields("destination", "bytes", "values");
  GraphEdge edge{Call::member(destination, comm), bytes.bytes()};
  if (!values.is_given()) return edge;
  values.for_each("each value",
                  [&](const Argument& id) { edge.values.push_back(id.integer<std::int64_t>(0)); });
  if (!edge.values.empty() && edge.bytes.count() % std::ssize(edge.values) != 0) {
    throw InputError(fmt::format("{} do not divide among {}", counted(edge.bytes.count(), "byte"),
                                 counted(std::ssize(edge.values), "value")));
  }
  return edge;
}

int dist_graph_create_call(Call& call) {
  const Comm& parent = call.take_comm();
  Membership membership;
  call.take_last("its edges").for_each("each edge", [&](const Argument& entry) {
    membership.edges.push_back(read_edge(entry, parent));
  });
  return create_communicator(call, parent, std::move(membership), Keys::known,
                             {.topology = Comm::Topology::graph});
}

int dist_graph_neighbors_call(Call& call) {
  const Comm& comm = call.comm(call.take_last("its argument"));
  if (comm.topology != Comm::Topology::graph) throw InputError("the communicator has no graph");
  const Communicator& graph = call.interpreter().communicator(comm.id);
  std::vector<Rank> destinations;
  for (const GraphEdge& edge : graph.edges_from(comm.rank))
    destinations.push_back(edge.destination);
  push_integers(call.state(), graph.sources_of(comm.rank));
  push_integers(call.state(), destinations);
  return 2;
}

}  // namespace

int created_communicator(Call& call) {
  Script& script = call.script();
  if (script.created == CommId::none) {
    script.comms.pop_back();
    lua_pushboolean(call.state(), 0);
    return 1;
  }
  const Communicator& made = call.interpreter().communicator(script.created);
  Comm& comm = script.comms.back();
  comm.id = made.id();
  comm.rank = made.from_world(script.world.rank);
  comm.size = made.size();
  Handle::make(Handle::Kind::communicator, script.comms.size()).push(call.state());
  return 1;
}

int create_communicator(Call& call, const Comm& parent, Membership membership, Keys keys,
                        Comm model) {
  call.require_main_thread();
  call.require_pausable();
  if (call.script().comms.size() == Handle::most) throw InputError("too many communicators");
  call.emit(
      op::CreateCommunicator{.membership = std::make_shared<Membership>(std::move(membership)),
                             .parent = parent.id,
                             .gathers_keys = keys == Keys::gathered});
  call.script().comms.push_back(std::move(model));
  return call.after_batch(created_communicator);
}

void define_communicator_calls(ScriptInterpreter& interpreter) {
  interpreter.define("comm_split", comm_split_call);
  interpreter.define("comm_dup", comm_dup_call);
  interpreter.define("comm_free", comm_free_call);
  interpreter.define("comm_rank", comm_rank_call);
  interpreter.define("comm_size", comm_size_call);
  interpreter.define("dist_graph_create", dist_graph_create_call);
  interpreter.define("dist_graph_neighbors", dist_graph_neighbors_call);

  lua_State* state = interpreter.state();
  Handle::make(Handle::Kind::communicator, 0).push(state);
  lua_setfield(state, -2, "COMM_WORLD");
  lua_pushboolean(state, 0);
  lua_setfield(state, -2, "COMM_NULL");
  set_integer(state, "UNDEFINED", undefined_color);
}

}  // namespace tryst::lua
