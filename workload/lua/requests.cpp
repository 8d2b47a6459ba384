#include "workload/lua/requests.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst::lua {

void Requests::clear() {
  entries_.clear();
  free_.clear();
}

void Requests::begin_thread() {
  // The slots that the last thread freed are on top.
  while (!free_.empty() && entries_[free_.back()].thread > joined_threads_) {
    free_after_join_.push_back(free_.back());
    free_.pop_back();
  }
  thread_ = std::max(thread_, joined_threads_) + 1;
}

void Requests::join_threads() {
  free_.insert(free_.end(), free_after_join_.begin(), free_after_join_.end());
  free_after_join_.clear();
  joined_threads_ = std::exchange(thread_, 0);
}

void Requests::add_slot() {
  if (entries_.size() == Handle::most) {
    throw InputError(fmt::format("a rank may have at most {} under way; wait for some",
                                 counted(Handle::most, "request")));
  }
  free_.push_back(static_cast<RequestSlot>(entries_.size()));
  entries_.emplace_back();
}

void Requests::claim(Entry& entry) const {
  if (entry.thread > joined_threads_ && entry.thread != thread_) {
    throw InputError("another thread uses this request");
  }
  entry.thread = thread_;
}

}  // namespace tryst::lua
