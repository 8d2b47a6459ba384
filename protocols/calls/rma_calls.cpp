#include "protocols/calls/rma_calls.hpp"

#include <fmt/core.h>

#include "protocols/explain/call_names.hpp"
#include "protocols/wire/point_to_point.hpp"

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

Request& RmaCalls::describe(const Strand& strand, CommId window, Rank target,
                            const Protocol& protocol, Request::Kind kind) {
  Request& request = engine_.requests.create(strand, kind);
  request.address(engine_.communicators[window], context_of(window), target, 0);
  request.protocol = &protocol;
  return request;
}

bool RmaCalls::access(Strand& strand, const op::Access& call) {
  if (call.target == no_peer) return true;
  // A dynamic window starts with no memory, and gains it unseen.
  const Bytes exposed = collectives_.window_size(call.window, call.target);
  if (exposed > 0_B && call.bytes > exposed) {
    throw InputError(engine_.at(strand.line),
                     fmt::format("rank {} accesses {} B of rank {}'s window, which has {} B",
                                 strand.rank, call.bytes.count(), call.target, exposed.count()));
  }
  Epoch& epoch = epochs_[{strand.rank, call.window}];
  const bool has_lock = waits_.wait_in_phase(strand, 1, [&] {
    if (epoch.locks_on_access) lock(strand, call.window, call.target, protocol::rma_lock_shared);
  });
  if (!has_lock) return false;

  Request& access =
      describe(strand, call.window, call.target, protocol_for(call.kind), Request::Kind::access);
  access.bytes = call.bytes;
  access.is_strided = call.stride > 1;
  start_protocol(engine_, strand, access);
  epoch.accesses[call.target].push_back(access.id);
  return true;
}

bool RmaCalls::synchronise(Strand& strand, const op::Synchronise& call) {
  using Kind = op::Synchronise::Kind;
  if (call.target == no_peer) return true;
  Epoch& epoch = epochs_[{strand.rank, call.window}];
  switch (call.kind) {
    case Kind::lock_shared:
    case Kind::lock_exclusive:
      epoch.locks_on_access = call.target == all_targets;
      return epoch.locks_on_access || waits_.wait_in_phase(strand, 1, [&] {
        lock(strand, call.window, call.target,
             call.kind == Kind::lock_shared ? protocol::rma_lock_shared
                                            : protocol::rma_lock_exclusive);
      });
    case Kind::flush:
      return flush(strand, epoch, call.target);
    case Kind::unlock:
      if (!flush(strand, epoch, call.target)) return false;
      epoch.locks_on_access = false;
      for (const Rank target : call.target == all_targets ? epoch.locked : std::set{call.target}) {
        unlock(strand, call.window, target);
      }
      return true;
    case Kind::fence:
    case Kind::free:
      break;
  }
  return flush(strand, epoch, all_targets) &&
         collectives_.barrier(strand, 2, call.window, name_of_call(call));
}

void RmaCalls::lock(Strand& strand, CommId window, Rank target, const Protocol& protocol) {
  if (!epochs_[{strand.rank, window}].locked.insert(target).second) return;
  Request& request = describe(strand, window, target, protocol, Request::Kind::lock);
  start_protocol(engine_, strand, request);
  waits_.watch_and_release(strand, request);
}

void RmaCalls::unlock(Strand& strand, CommId window, Rank target) {
  epochs_[{strand.rank, window}].locked.erase(target);
  Request& request = describe(strand, window, target, protocol::rma_unlock, Request::Kind::lock);
  request.is_detached = true;
  start_protocol(engine_, strand, request);
}

bool RmaCalls::flush(Strand& strand, Epoch& epoch, Rank target) {
  return waits_.wait_in_phase(strand, 1, [&] {
    const auto [first, last] = target == all_targets
                                   ? std::pair(epoch.accesses.begin(), epoch.accesses.end())
                                   : epoch.accesses.equal_range(target);
    for (auto accesses = first; accesses != last; ++accesses) {
      for (const RequestId id : accesses->second)
        waits_.watch_and_release(strand, engine_.requests[id]);
    }
    epoch.accesses.erase(first, last);
  });
}

}  // namespace tryst
