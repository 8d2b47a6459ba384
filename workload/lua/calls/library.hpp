#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "workload/lua/runtime/call.hpp"

namespace tryst::lua {

/// Each of these adds its calls to the table on top of the stack.
void define_message_calls(ScriptInterpreter& interpreter);
void define_completion_calls(ScriptInterpreter& interpreter);
void define_request_calls(ScriptInterpreter& interpreter);
void define_compute_calls(ScriptInterpreter& interpreter);
void define_collective_calls(ScriptInterpreter& interpreter);
void define_communicator_calls(ScriptInterpreter& interpreter);
void define_cartesian_calls(ScriptInterpreter& interpreter);
void define_window_calls(ScriptInterpreter& interpreter);
void define_planning_calls(ScriptInterpreter& interpreter);
void define_recovery_calls(ScriptInterpreter& interpreter);
void define_loop_call(ScriptInterpreter& interpreter);
void define_region_call(ScriptInterpreter& interpreter);

inline constexpr std::array all_forms{Form::blocking, Form::nonblocking, Form::persistent};

/// "send", "isend" or "send_init"
inline std::string name_in_form(std::string_view name, Form form) {
  return (form == Form::nonblocking ? "i" : "") + std::string(name) +
         (form == Form::persistent ? "_init" : "");
}

/// Pushes a new request, and returns its slot.
inline RequestSlot push_request(const Call& call, Form form, bool is_message) {
  const Handle request = call.script().requests.create(form, is_message);
  request.push(call.state());
  return request.index;
}

/// Null for nil, false, and a request that has completed or been freed.
inline ScriptRequests::Entry* find_request(const Call& call, const Argument& request,
                                           RequestSlot& slot) {
  const Handle handle = request.handle();
  if (handle.kind == Handle::Kind::request) {
    slot = handle.index;
    return call.script().requests.find(handle);
  }
  if (request.is_given() && (request.type() != LUA_TBOOLEAN || request.boolean())) {
    request.reject("a request");
  }
  return nullptr;
}

/// The stride that the options `stride` and `contiguous` ask for.
std::uint16_t read_stride(const Argument& stride, const Argument& contiguous);

/// The path that the options `buffer` and `library` ask for. A number in `buffer` only names it.
DataPath read_path(const Call& call, const Argument& buffer, const Argument& library);
/// For a call that NCCL does not have: an error if its own option asked for NCCL, and otherwise
/// MPI.
DataPath without_nccl(const Call& call, DataPath path, const Argument& library,
                      std::string_view what);

/// Whether the ranks must learn each other's colours and keys, or can work them out.
enum class Keys : std::uint8_t { known, gathered };

/// Ends the batch with the making of a communicator, and returns it to the script with the topology
/// of `model`, or COMM_NULL.
int create_communicator(Call& call, const Comm& parent, Membership membership, Keys keys,
                        Comm model = {});
/// Returns the one that the last batch made, of which the script's last communicator is the model.
int created_communicator(Call& call);

}  // namespace tryst::lua
