#include "workload/lua/runtime/script_requests.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/random.hpp"
#include "sim/text.hpp"

namespace tryst::lua {

void ScriptRequests::clear() {
  entries_.clear();
  free_.clear();
}

std::uint64_t ScriptRequests::fingerprint() const {
  std::uint64_t sum = 0;
  for (std::uint64_t slot = 0; slot < entries_.size(); ++slot) {
    const Entry& entry = entries_[slot];
    if (!entry.is_in_use) continue;
    sum += mix_bits((std::uint64_t{entry.generation} << 32) + 2 * slot + (entry.is_active ? 1 : 0));
  }
  return sum;
}

void ScriptRequests::begin_thread() {
  // The slots that the last thread freed are on top.
  while (!free_.empty() && entries_[free_.back()].thread > joined_threads_) {
    free_after_join_.push_back(free_.back());
    free_.pop_back();
  }
  thread_ = std::max(thread_, joined_threads_) + 1;
}

void ScriptRequests::join_threads() {
  free_.insert(free_.end(), free_after_join_.begin(), free_after_join_.end());
  free_after_join_.clear();
  joined_threads_ = std::exchange(thread_, 0);
}

void ScriptRequests::add_slot() {
  if (entries_.size() == Handle::most) {
    throw InputError(fmt::format("a rank may have at most {} under way; wait for some",
                                 counted(Handle::most, "request")));
  }
  free_.push_back(static_cast<RequestSlot>(entries_.size()));
  entries_.emplace_back();
}

void ScriptRequests::claim(Entry& entry) const {
  if (entry.thread > joined_threads_ && entry.thread != thread_) {
    throw InputError("another thread uses this request");
  }
  entry.thread = thread_;
}

}  // namespace tryst::lua
