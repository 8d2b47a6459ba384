#include "sim/event_queue.hpp"

#include <algorithm>
#include <utility>

#include "sim/prefetch.hpp"

namespace tryst {

void EventQueue::prefetch_for_next_events() const {
  const Block& block = *present_.head;
  if (const Block* later = block.next->next) prefetch_bytes<1>(&later->events[next_present_]);
  const Handler handler = block.events[next_present_].handler;
  const Callback& callback = callbacks_[static_cast<std::size_t>(handler)];
  if (callback.look_ahead) callback.look_ahead(callback.scout, *this, handler);
}

bool EventQueue::run(std::uint64_t most) {
  for (; most > 0; --most) {
    if (!present_.head && !refill_present()) return false;
    if (present_.head->next && next_present_ % group_size == 0) prefetch_for_next_events();
    const Event event = present_.head->events[next_present_];
    if (++next_present_ == present_.head->size) {
      recycle_head(present_);
      next_present_ = 0;
    }
    ++events_run_;
    call(event.handler, event.token);
  }
  return true;
}

void EventQueue::extend(Bucket& bucket) {
  Block* block = spare_ ? std::exchange(spare_, spare_->next) : &blocks_.emplace_back();
  block->next = nullptr;
  block->size = 0;
  (bucket.tail ? bucket.tail->next : bucket.head) = block;
  bucket.tail = block;
}

void EventQueue::recycle_head(Bucket& bucket) {
  Block* block = std::exchange(bucket.head, bucket.head->next);
  if (!bucket.head) bucket.tail = nullptr;
  block->next = std::exchange(spare_, block);
}

bool EventQueue::refill_present() {
  if (!last_.empty()) {
    append(present_, last_.front());
    last_.pop_front();
    return true;
  }

  auto* const digits = std::ranges::find_if(occupied_, [](auto bits) { return bits != 0; });
  if (digits == occupied_.end()) return false;
  Bucket next = std::exchange(future_[digits - occupied_.begin()][std::countr_zero(*digits)], {});
  *digits &= *digits - 1;

  now_ = next.earliest;
  if (next.latest == now_) {
    present_ = next;
    return true;
  }
  for (; next.head; recycle_head(next)) {
    for (const Event& event : std::span(next.head->events).first(next.head->size)) file(event);
  }
  return true;
}

}  // namespace tryst
