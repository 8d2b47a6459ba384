#include <array>
#include <utility>
#include <vector>

#include "sim/error.hpp"
#include "workload/lua/calls/library.hpp"
#include "workload/lua/calls/status.hpp"
#include "workload/lua/state/values.hpp"

namespace tryst::lua {
namespace {

Tag read_tag(const Argument& tag, bool may_be_any) {
  return tag.is_given() ? tag.integer(may_be_any ? any_tag : 0) : 0;
}

/// Fills in what the options say, and returns the communicator.
const Comm& read_message_options(Call& call, op::PointToPoint& message) {
  const Argument options = call.take_last("options");
  message.path = call.interpreter().usual_path;
  if (!options.is_given()) return call.script().world;
  const auto [comm, stride, contiguous, buffer, library] =
      options.fields("comm", "stride", "contiguous", "buffer", "library");
  message.stride = read_stride(stride, contiguous);
  lua_Integer number = 0;
  const bool is_named = buffer.is_given() && (buffer.type() != LUA_TSTRING || buffer.read(number));
  if (is_named) message.buffer = buffer.integer(1);
  message.path = read_path(call, is_named ? call.left_out() : buffer, library);
  message.comm = call.comm(comm).id;
  return call.comm(comm);
}

/// Both ends must take the same library, so a call that NCCL cannot make is not left to MPI.
void check_nccl_can_make(const op::PointToPoint& message) {
  if (message.path != DataPath::nccl) return;
  if (message.peer == any_source) throw InputError("NCCL has no ANY_SOURCE");
  if (message.stride > 1) throw InputError("NCCL has no derived types");
}

/// (peer, bytes [, tag] [, options])
void read_message(Call& call, op::PointToPoint& message, bool is_receive) {
  const Argument peer = call.take(is_receive ? "source" : "destination");
  const Argument size = call.take("the size");
  const Argument tag = call.take_optional("the tag");
  message.peer = call.peer(peer, read_message_options(call, message), is_receive);
  message.bytes = size.bytes();
  message.tag = read_tag(tag, is_receive);
  check_nccl_can_make(message);
}

int send_call(Call& call, Form form, SendMode mode) {
  op::Send send{{.form = form, .mode = mode}};
  read_message(call, send, false);
  if (form != Form::blocking) send.request = push_request(call, form, true);
  call.emit(send);
  return form == Form::blocking ? 0 : 1;
}

int recv_call(Call& call, Form form) {
  op::Recv recv{{.form = form}};
  read_message(call, recv, true);
  if (form != Form::blocking) recv.request = push_request(call, form, true);
  call.emit(recv);
  if (form == Form::blocking) push_awaited_status(call, 1);
  return 1;
}

int sendrecv_call(Call& call) {
  const Argument destination = call.take("destination");
  const Argument send_size = call.take("the size sent");
  const Argument source = call.take("source");
  const Argument recv_size = call.take("the size received");
  const Argument send_tag = call.take_optional("the tag sent");
  const Argument recv_tag = call.take_optional("the tag received");
  op::PointToPoint shared{.form = Form::nonblocking};
  const Comm& comm = read_message_options(call, shared);

  op::Send send{shared};
  send.peer = call.peer(destination, comm);
  send.bytes = send_size.bytes();
  send.tag = read_tag(send_tag, false);
  op::Recv recv{shared};
  recv.peer = call.peer(source, comm, true);
  recv.bytes = recv_size.bytes();
  recv.tag = recv_tag.is_given() ? read_tag(recv_tag, true) : send.tag;
  check_nccl_can_make(recv);

  Script& script = call.script();
  recv.request = script.requests.create(Form::nonblocking, true).index;
  send.request = script.requests.create(Form::nonblocking, true).index;
  std::vector<RequestSlot>& slots = script.batch().requests;
  const RequestList both{static_cast<std::uint32_t>(slots.size()), 2};
  for (const RequestSlot slot : {recv.request, send.request}) {
    slots.push_back(slot);
    script.requests.complete(slot);
  }
  const std::uint32_t line = call.line();
  script.add(recv, line);
  script.add(send, line);
  script.add(op::Wait{both, op::Wait::Until::sendrecv}, line);
  push_awaited_status(call, 2);
  return 1;
}

int iprobe_result(Call& call) {
  const bool found = statuses_at(call.state(), -1).front().complete;
  lua_pushboolean(call.state(), static_cast<int>(found));
  if (found) lua_insert(call.state(), -2);
  return found ? 2 : 1;
}

int probe_call(Call& call, bool blocking) {
  if (!blocking) call.require_pausable();
  if (call.interpreter().usual_path == DataPath::nccl) throw InputError("NCCL has no probes");
  const Argument source = call.take("source");
  const Argument tag = call.take_optional("the tag");
  const Comm& comm = call.comm(call.take_last("options").fields("comm").front());
  call.emit(op::Probe{call.peer(source, comm, true), read_tag(tag, true), comm.id, blocking});
  push_awaited_status(call, 1);
  return blocking ? 1 : call.after_batch(iprobe_result);
}

}  // namespace

std::uint16_t read_stride(const Argument& stride, const Argument& contiguous) {
  const bool is_scattered = contiguous.is_given() && !contiguous.boolean();
  if (!stride.is_given()) return is_scattered ? 2 : 1;
  const auto elements = stride.integer<std::uint16_t>(1);
  if (contiguous.is_given() && is_scattered != (elements > 1)) {
    throw InputError("the options stride and contiguous disagree");
  }
  return elements;
}

void define_message_calls(ScriptInterpreter& interpreter) {
  constexpr std::array modes{
      std::pair{"send", SendMode::standard}, std::pair{"ssend", SendMode::synchronous},
      std::pair{"bsend", SendMode::buffered}, std::pair{"rsend", SendMode::ready}};
  for (const Form form : all_forms) {
    for (const auto& [name, mode] : modes) {
      interpreter.define(name_in_form(name, form),
                         [form, as = mode](Call& call) { return send_call(call, form, as); });
    }
    interpreter.define(name_in_form("recv", form),
                       [form](Call& call) { return recv_call(call, form); });
  }
  interpreter.define("sendrecv", sendrecv_call);
  interpreter.define("probe", [](Call& call) { return probe_call(call, true); });
  interpreter.define("iprobe", [](Call& call) { return probe_call(call, false); });
  set_integer(interpreter.state(), "ANY_SOURCE", Call::any_peer);
  set_integer(interpreter.state(), "PROC_NULL", Call::null_peer);
  set_integer(interpreter.state(), "ANY_TAG", any_tag);
}

}  // namespace tryst::lua
