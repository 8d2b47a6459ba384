#include "network/flow/channels.hpp"

#include <algorithm>

namespace tryst {

Channels::Id Channels::open(std::uint64_t pair) {
  Id& stored = by_pair_[pair];
  if (stored == 0) {
    stored = channels_.acquire() + 1;
    Channel& channel = channels_[stored - 1];
    channel.pair = pair;
    channel.pushed = channel.popped = 0_B;
  }
  return stored - 1;
}

void Channels::push(Id id, const TrackedTransfer& transfer, Time earliest) {
  Channel& channel = channels_[id];
  const std::uint32_t index = entries_.acquire();
  Entry& entry = entries_[index];
  entry = {transfer.bytes, earliest, transfer.on_delivered, transfer.on_sent,
           transfer.token, none,     transfer.is_reported};
  (channel.front == none ? channel.front : entries_[channel.back].next) = index;
  channel.back = index;
  channel.pushed += transfer.bytes;

  if (transfer.on_sent == EventQueue::Handler::none || transfer.buffer == 0_B) return;
  entry.on_sent = EventQueue::Handler::none;
  if (channel.pushed - channel.popped <= transfer.buffer) {
    events_->schedule(events_->now(), transfer.on_sent, transfer.token);
  } else {
    channel.notices.push_back({channel.pushed - transfer.buffer, transfer.on_sent, transfer.token});
    std::ranges::push_heap(channel.notices, std::less{});
  }
}

void Channels::set_progress(Id id, Bytes left) {
  Channel& channel = channels_[id];
  std::vector<Notice>& notices = channel.notices;
  while (!notices.empty() && notices.front().due <= channel.popped + left) {
    events_->schedule(events_->now(), notices.front().handler, notices.front().token);
    std::ranges::pop_heap(notices, std::less{});
    notices.pop_back();
  }
}

Bytes Channels::next_milestone(Id id) const {
  const Channel& channel = channels_[id];
  if (channel.notices.empty()) return front(id).bytes;
  return std::min(front(id).bytes, channel.notices.front().due - channel.popped);
}

bool Channels::pop(Id id, Time successor_earliest) {
  Channel& channel = channels_[id];
  const Entry& entry = front(id);
  set_progress(id, entry.bytes);
  if (entry.on_sent != EventQueue::Handler::none) {
    events_->schedule(events_->now(), entry.on_sent, entry.token);
  }
  channel.popped += entry.bytes;
  entries_.release(std::exchange(channel.front, entry.next));
  if (channel.front == none) {
    by_pair_.erase(channel.pair);
    channels_.release(id);
    return false;
  }
  Time& earliest = entries_[channel.front].earliest;
  earliest = std::max(earliest, successor_earliest);
  return true;
}

}  // namespace tryst
