#include <array>
#include <memory>
#include <string>

#include "sim/error.hpp"
#include "workload/lua/calls/library.hpp"

namespace tryst::lua {
namespace {

using SyncKind = op::Synchronise::Kind;

int created_window(Call& call) {
  Script& script = call.script();
  const Rank size = call.interpreter().communicator(script.created).size();
  Handle::make(Handle::Kind::window, script.windows.size()).push(call.state());
  script.windows.push_back({.comm = {.id = script.created, .size = size}});
  return 1;
}

int win_create_call(Call& call) {
  call.require_main_thread();
  call.require_pausable();
  const Bytes size = call.take("the size").bytes();
  const Comm& parent = call.comm(call.take_last("options").fields("comm").front());
  if (call.script().windows.size() == Handle::most) throw InputError("too many windows");
  call.emit(op::CreateCommunicator{std::make_shared<Membership>(), parent.id, true, size});
  return call.after_batch(created_window);
}

Window& use_window(const Call& call, const Argument& argument) {
  const Handle handle = argument.handle();
  if (handle.kind != Handle::Kind::window) argument.reject("a window");
  Window& window = call.script().windows[handle.index];
  if (window.comm.is_freed) throw InputError("the window has been freed");
  window.line = call.line();
  return window;
}

int access_call(Call& call, op::Access::Kind kind) {
  Window& window = use_window(call, call.take("its first argument"));
  const Rank target = call.peer(call.take("target"), window.comm);
  const Bytes size = call.take("the size").bytes();
  const auto [stride, contiguous, buffer, library] =
      call.take_last("options").fields("stride", "contiguous", "buffer", "library");
  if (buffer.is_given()) buffer.choice(buffer_names);
  const DataPath path =
      without_nccl(call, read_path(call, buffer, library), library, "one-sided calls");
  const op::Access access{
      size, target, window.comm.id, read_stride(stride, contiguous), kind, path == DataPath::gpu};
  if (target == no_peer) return 0;
  window.epochs.access(target);
  call.emit(access);
  return 0;
}

int synchronise(const Call& call, Window& window, SyncKind kind, Rank target) {
  if (target == no_peer) return 0;
  if (kind == SyncKind::fence || kind == SyncKind::free) call.require_main_thread();
  window.epochs.synchronise(kind, target);
  if (kind == SyncKind::free) {
    window.comm.is_freed = true;
    ++call.script().side_effects;
  }
  call.emit(op::Synchronise{window.comm.id, target, kind});
  return 0;
}

template <SyncKind Kind>
int whole_window_call(Call& call) {
  return synchronise(call, use_window(call, call.take_last("its argument")), Kind,
                     op::Synchronise::all_targets);
}

template <SyncKind Kind>
int one_target_call(Call& call) {
  Window& window = use_window(call, call.take("its first argument"));
  return synchronise(call, window, Kind, call.peer(call.take_last("target"), window.comm));
}

int lock_call(Call& call) {
  static constexpr std::array<std::string_view, 2> modes{"exclusive", "shared"};
  Window& window = use_window(call, call.take("its first argument"));
  const Rank target = call.peer(call.take("target"), window.comm);
  const Argument mode = call.take_last("lock mode");
  const bool is_shared = mode.is_given() && modes[mode.choice(modes)] == "shared";
  return synchronise(call, window, is_shared ? SyncKind::lock_shared : SyncKind::lock_exclusive,
                     target);
}

}  // namespace

void define_window_calls(ScriptInterpreter& interpreter) {
  interpreter.define("win_create", win_create_call);
  interpreter.define("win_allocate", win_create_call);
  interpreter.define("win_free", whole_window_call<SyncKind::free>);
  using enum op::Access::Kind;
  interpreter.define("put", [](Call& call) { return access_call(call, put); });
  interpreter.define("get", [](Call& call) { return access_call(call, get); });
  interpreter.define("accumulate", [](Call& call) { return access_call(call, accumulate); });
  for (const std::string prefix : {"", "win_"}) {
    interpreter.define(prefix + "fence", whole_window_call<SyncKind::fence>);
    interpreter.define(prefix + "lock", lock_call);
    interpreter.define(prefix + "unlock", one_target_call<SyncKind::unlock>);
    interpreter.define(prefix + "flush", one_target_call<SyncKind::flush>);
    interpreter.define(prefix + "lock_all", whole_window_call<SyncKind::lock_shared>);
    interpreter.define(prefix + "unlock_all", whole_window_call<SyncKind::unlock>);
    interpreter.define(prefix + "flush_all", whole_window_call<SyncKind::flush>);
  }
}

}  // namespace tryst::lua
