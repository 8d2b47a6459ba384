#include "workload/lua/runtime/epochs.hpp"

#include <string>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/random.hpp"

namespace tryst::lua {
namespace {

constexpr Rank all_targets = op::Synchronise::all_targets;

std::string describe_lock(Rank target) {
  return target == all_targets ? "lock_all" : fmt::format("lock on rank {}", target);
}

}  // namespace

void Epochs::access(Rank target) {
  if (holds_lock(target)) return;
  if (!after_fence_) {
    throw InputError(fmt::format(
        "the access to rank {} is outside an epoch; call fence, lock or lock_all first", target));
  }
  has_unfenced_access_ = true;
}

void Epochs::synchronise(op::Synchronise::Kind kind, Rank target) {
  using enum op::Synchronise::Kind;
  switch (kind) {
    case fence:
      require_unlocked();
      after_fence_ = true;
      has_unfenced_access_ = false;
      break;
    case lock_shared:
    case lock_exclusive:
      require_fenced();
      if (target == all_targets) require_unlocked();
      if (holds_lock(target)) throw InputError(fmt::format("rank {} is already locked", target));
      locks_.insert(target);
      after_fence_ = false;
      break;
    case unlock:
      if (locks_.erase(target) == 0) {
        throw InputError(fmt::format("there is no {} to end", describe_lock(target)));
      }
      break;
    case flush:
      if (target == all_targets ? locks_.empty() : !holds_lock(target)) {
        throw InputError("it is outside a lock epoch; call lock or lock_all first");
      }
      break;
    case free:
      require_closed();
      break;
  }
}

void Epochs::require_closed() const {
  require_unlocked();
  require_fenced();
}

std::uint64_t Epochs::fingerprint() const {
  std::uint64_t bits = 1 + (after_fence_ ? 2 : 0) + (has_unfenced_access_ ? 4 : 0);
  for (const Rank target : locks_) bits = mix_bits(bits) + target;
  return mix_bits(bits);
}

bool Epochs::holds_lock(Rank target) const {
  return locks_.contains(target) || locks_.contains(all_targets);
}

void Epochs::require_unlocked() const {
  if (locks_.empty()) return;
  throw InputError(fmt::format("the window's {} is still held", describe_lock(*locks_.begin())));
}

void Epochs::require_fenced() const {
  if (has_unfenced_access_) throw InputError("the window's accesses still need a closing fence");
}

}  // namespace tryst::lua
