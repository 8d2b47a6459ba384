#pragma once

#include <cstdint>
#include <vector>

#include "sim/event_queue.hpp"
#include "sim/flat_map.hpp"
#include "sim/pool.hpp"

namespace tryst {

/// For the latency model, which knows each transfer's times as soon as it is sent: the data that
/// has still to leave between each two ports.
class Departures {
 public:
  struct Turn {
    Time start;
    /// When the bytes still to leave, up to the end of this transfer, fit its buffer.
    Time buffered;
  };

  explicit Departures(EventQueue& events);

  /// Queues `bytes` behind the pair's earlier ones. All of a pair's bytes leave at one `rate`.
  Turn add(std::uint64_t pair, Time earliest, Bytes bytes, Rate rate, Bytes buffer);

 private:
  struct Departure {
    Time end;
    /// The pair's bytes up to and including this transfer.
    Bytes total;
  };

  struct Queue {
    std::uint64_t pair = 0;
    std::vector<Departure> departures;
    std::size_t gone = 0;
  };

  Pool<Queue>::Index queue_of(std::uint64_t pair);
  void retire(std::uint32_t index);

  EventQueue* events_;
  EventQueue::Handler on_gone_;
  Pool<Queue> queues_;
  FlatMap<Pool<Queue>::Index> by_pair_;
};

}  // namespace tryst
