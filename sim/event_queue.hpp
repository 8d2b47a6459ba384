#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstdint>
#include <deque>
#include <limits>
#include <span>
#include <vector>

#include "sim/units.hpp"

namespace tryst {

/// The clock of a simulation. Events run in order of time, and ties in the order of scheduling.
///
/// It is a radix heap: an event is filed under the highest base-64 digit in which its time differs
/// from the present, and filed again, lower, when the clock gets there. Scheduling is an append.
class EventQueue {
 public:
  /// What an event calls. `none` must not be scheduled.
  enum class Handler : std::uint32_t { none };

  EventQueue() = default;
  EventQueue(const EventQueue&) = delete;
  EventQueue& operator=(const EventQueue&) = delete;

  /// Registers `owner->Method(token)`. The owner must stay where it is while events run.
  template <auto Method, class Owner>
  Handler add_handler(Owner* owner) {
    callbacks_.push_back({owner, [](void* self, std::uint32_t token) {
                            (static_cast<Owner*>(self)->*Method)(token);
                          }});
    return static_cast<Handler>(callbacks_.size() - 1);
  }

  /// Where many events have one time, calls `owner->Method(token, stage)` for each stage below
  /// `Stages` as one of the handler's draws near, so that it can prefetch what it will need.
  template <auto Method, int Stages, class Owner>
  void add_lookahead(Handler handler, Owner* owner) {
    Callback& callback = callbacks_[static_cast<std::size_t>(handler)];
    callback.scout = owner;
    callback.look_ahead = &look_ahead<Method, Stages, Owner>;
  }

  Time now() const { return now_; }

  void schedule(Time time, Handler handler, std::uint32_t token) {
    assert(time >= now_ && handler != Handler::none);
    file({time, handler, token});
  }

  /// Runs the handler at the present time, once no ordinary event is left at that time.
  void schedule_last(Handler handler, std::uint32_t token) {
    last_.push_back({now_, handler, token});
  }

  /// Runs a handler at once, as if its event had come.
  void call(Handler handler, std::uint32_t token) {
    const Callback& callback = callbacks_[static_cast<std::size_t>(handler)];
    callback.function(callback.owner, token);
  }

  /// Runs at most `most` events, and tells whether it stopped for that reason.
  bool run(std::uint64_t most = std::numeric_limits<std::uint64_t>::max());

  std::uint64_t events_run() const { return events_run_; }

 private:
  struct Callback {
    void* owner = nullptr;
    void (*function)(void*, std::uint32_t) = nullptr;
    void* scout = nullptr;
    void (*look_ahead)(void*, const EventQueue&, Handler) = nullptr;
  };

  struct Event {
    Time time;
    Handler handler;
    std::uint32_t token;
  };

  static constexpr std::uint32_t block_size = 128;

  /// Buckets are chains of recycled blocks, so memory follows the number of pending events.
  struct Block {
    Block* next = nullptr;
    std::uint32_t size = 0;
    std::array<Event, block_size> events;
  };

  struct Bucket {
    Block* head = nullptr;
    Block* tail = nullptr;
    Time earliest = Time::max();
    Time latest;
  };

  static constexpr int digit_bits = 6;
  static constexpr int radix = 1 << digit_bits;
  static constexpr int levels = 11;
  static constexpr std::uint32_t group_size = 4;

  /// Takes the next few groups of events each one stage further.
  template <auto Method, int Stages, class Owner>
  [[gnu::flatten]] static void look_ahead(void* owner, const EventQueue& queue, Handler handler) {
#pragma GCC unroll 8
    for (int stage = 0; stage < Stages; ++stage) {
      for (const Event& event : queue.group_ahead(Stages - stage)) {
        if (event.handler == handler) (static_cast<Owner*>(owner)->*Method)(event.token, stage);
      }
    }
  }

  /// Needs a second block of present events.
  std::span<const Event> group_ahead(std::uint32_t groups) const {
    const Block& head = *present_.head;
    const std::uint32_t ahead = next_present_ + groups * group_size;
    const Block& block = ahead < head.size ? head : *head.next;
    const std::uint32_t first = std::min(ahead % block_size, block.size);
    return {block.events.data() + first, std::min(group_size, block.size - first)};
  }

  void file(const Event& event) {
    if (event.time == now_) {
      append(present_, event);
      return;
    }
    const auto time = static_cast<std::uint64_t>(event.time.count());
    const auto level = (std::bit_width(time ^ now_.count()) - 1) / digit_bits;
    const auto digit = (time >> (level * digit_bits)) % radix;
    occupied_[level] |= std::uint64_t{1} << digit;
    Bucket& bucket = future_[level][digit];
    if (event.time < bucket.earliest) bucket.earliest = event.time;
    if (event.time > bucket.latest) bucket.latest = event.time;
    append(bucket, event);
  }

  void append(Bucket& bucket, const Event& event) {
    if (!bucket.tail || bucket.tail->size == bucket.tail->events.size()) extend(bucket);
    bucket.tail->events[bucket.tail->size++] = event;
  }

  void prefetch_for_next_events() const;
  void extend(Bucket& bucket);
  void recycle_head(Bucket& bucket);
  bool refill_present();

  Time now_;
  Bucket present_;
  std::uint32_t next_present_ = 0;
  std::array<std::uint64_t, levels> occupied_{};
  std::array<std::array<Bucket, radix>, levels> future_{};
  std::deque<Event> last_;
  std::deque<Block> blocks_;
  Block* spare_ = nullptr;
  std::vector<Callback> callbacks_{Callback{}};
  std::uint64_t events_run_ = 0;
};

}  // namespace tryst
