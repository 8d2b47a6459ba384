#include "protocols/calls/rma_calls.hpp"

#include <fmt/format.h>

#include "protocols/calls/call_names.hpp"
#include "protocols/wire/protocols.hpp"
#include "sim/error.hpp"

namespace tryst {
namespace {

constexpr Rank all_targets = op::Synchronise::all_targets;

const Protocol& protocol_for(op::Access::Kind kind) {
  switch (kind) {
    case op::Access::Kind::put:
      return protocol::rma_put;
    case op::Access::Kind::get:
      return protocol::rma_get;
    case op::Access::Kind::accumulate:
      break;
  }
  return protocol::rma_accumulate;
}

}  // namespace

RmaCalls::Epoch& RmaCalls::epoch_of(const Thread& thread, CommId window) {
  const auto [entry, is_new] = epochs_.try_emplace({thread.process, window});
  if (is_new) entry->second.window_sizes = factory_.window_sizes(window);
  return entry->second;
}

Request& RmaCalls::describe(const Thread& thread, CommId window, Rank target,
                            const Protocol& protocol, Request::Kind kind) {
  Request& request = requests_.create(thread, kind);
  request.envelope = envelope_for(factory_.communicators()[window], 0, target, 0);
  request.protocol_id = protocol.id;
  return request;
}

bool RmaCalls::access(Thread& thread, const op::Access& call) {
  if (call.target == no_peer) return true;
  Epoch& epoch = epoch_of(thread, call.window);
  // A dynamic window starts with no memory, and gains it unseen.
  const Bytes exposed = epoch.window_sizes[call.target];
  if (exposed > 0_B && call.bytes > exposed) {
    throw InputError(source_.where(thread.line),
                     fmt::format("rank {} accesses {} B of rank {}'s window, which has {} B",
                                 thread.rank, call.bytes.count(), call.target, exposed.count()));
  }
  const bool has_lock = waits_.wait_in_part(thread, 1, [&] {
    if (epoch.locks_on_access) lock(thread, call.window, call.target, protocol::rma_lock_shared);
  });
  if (!has_lock) return false;

  Request& access =
      describe(thread, call.window, call.target, protocol_for(call.kind), Request::Kind::access);
  access.bytes = call.bytes;
  access.is_strided = call.stride > 1;
  access.is_on_gpu = call.is_on_gpu;
  if (call.is_on_gpu) protocols_.gpu().links().require_gpus(thread);
  protocols_.start(thread, access);
  epoch.accesses[call.target].push_back(access.id);
  return true;
}

bool RmaCalls::synchronise(Thread& thread, const op::Synchronise& call) {
  using Kind = op::Synchronise::Kind;
  if (call.target == no_peer) return true;
  Epoch& epoch = epoch_of(thread, call.window);
  switch (call.kind) {
    case Kind::lock_shared:
    case Kind::lock_exclusive:
      epoch.locks_on_access = call.target == all_targets;
      return epoch.locks_on_access || waits_.wait_in_part(thread, 1, [&] {
        lock(thread, call.window, call.target,
             call.kind == Kind::lock_shared ? protocol::rma_lock_shared
                                            : protocol::rma_lock_exclusive);
      });
    case Kind::flush:
      return flush(thread, epoch, call.target);
    case Kind::unlock:
      if (!flush(thread, epoch, call.target)) return false;
      epoch.locks_on_access = false;
      for (const Rank target : call.target == all_targets ? epoch.locked : std::set{call.target}) {
        unlock(thread, call.window, target);
      }
      return true;
    case Kind::fence:
    case Kind::free:
      break;
  }
  return flush(thread, epoch, all_targets) &&
         collectives_.barrier(thread, 2, call.window, name_of_call(call));
}

void RmaCalls::lock(Thread& thread, CommId window, Rank target, const Protocol& protocol) {
  if (!epoch_of(thread, window).locked.insert(target).second) return;
  Request& request = describe(thread, window, target, protocol, Request::Kind::lock);
  protocols_.start(thread, request);
  Waits::watch_and_release(thread, requests_.unless_done(request));
}

void RmaCalls::unlock(Thread& thread, CommId window, Rank target) {
  epoch_of(thread, window).locked.erase(target);
  Request& request = describe(thread, window, target, protocol::rma_unlock, Request::Kind::lock);
  request.is_detached = true;
  protocols_.start(thread, request);
}

bool RmaCalls::flush(Thread& thread, Epoch& epoch, Rank target) {
  return waits_.wait_in_part(thread, 1, [&] {
    const auto [first, last] = target == all_targets
                                   ? std::pair(epoch.accesses.begin(), epoch.accesses.end())
                                   : epoch.accesses.equal_range(target);
    for (auto accesses = first; accesses != last; ++accesses) {
      for (const RequestId id : accesses->second)
        Waits::watch_and_release(thread, requests_.unless_done(requests_[id]));
    }
    epoch.accesses.erase(first, last);
  });
}

}  // namespace tryst
