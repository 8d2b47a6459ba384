#pragma once

#include <cstdint>
#include <vector>

#include "network/links/link_model.hpp"
#include "sim/containers/flat_map.hpp"
#include "sim/containers/pool.hpp"
#include "sim/kernel/event_queue.hpp"
#include "topology/ids.hpp"

namespace tryst {

/// The data waiting to leave between each two ports. It keeps the transfers in order, and calls
/// their `on_sent`.
class Channels {
 public:
  using Id = std::uint32_t;

  struct Entry {
    Bytes bytes;
    /// It may not start before this.
    Time earliest;
    EventQueue::Handler on_delivered = EventQueue::Handler::none;
    /// Only if that is due with the last byte.
    EventQueue::Handler on_sent = EventQueue::Handler::none;
    std::uint32_t token = 0;
    std::uint32_t next = 0;
    bool is_reported = true;
  };

  explicit Channels(EventQueue& events) : events_(&events) {}

  /// The pair's channel, which exists for as long as it holds a transfer. Ids are small, and are
  /// used again.
  Id open(std::uint64_t pair);
  bool is_empty(Id id) const { return channels_[id].front == none; }
  void push(Id id, const TrackedTransfer& transfer, Time earliest);
  const Entry& front(Id id) const { return entries_[channels_[id].front]; }
  /// In all of its transfers, the front one counted whole.
  Bytes queued(Id id) const { return channels_[id].pushed - channels_[id].popped; }

  /// Records how many bytes of the front transfer have left.
  void set_progress(Id id, Bytes left);
  /// The progress at which the next `on_sent` is due, or the front transfer ends.
  Bytes next_milestone(Id id) const;

  /// The front transfer has left. Tells whether another waits behind it.
  bool pop(Id id, Time successor_earliest);

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  struct Notice {
    /// Counted as `Channel::pushed` is.
    Bytes due;
    EventQueue::Handler handler;
    std::uint32_t token;

    friend bool operator<(const Notice& a, const Notice& b) { return a.due > b.due; }
  };

  struct Channel {
    std::uint64_t pair = 0;
    std::uint32_t front = none;
    std::uint32_t back = none;
    /// Since the channel was opened.
    Bytes pushed;
    Bytes popped;
    /// A heap.
    std::vector<Notice> notices;
  };

  EventQueue* events_;
  Pool<Channel> channels_;
  Pool<Entry> entries_;
  /// One more than the id.
  FlatMap<Id> by_pair_;
};

}  // namespace tryst
