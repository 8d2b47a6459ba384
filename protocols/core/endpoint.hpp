#pragma once

#include <cstdint>

#include "protocols/core/ids.hpp"
#include "protocols/matching/match_queue.hpp"
#include "sim/prefetch.hpp"

namespace tryst {

/// The MPI library's state in one rank.
struct alignas(cache_line) Endpoint {
  MatchQueue posted;
  MatchQueue unexpected;

  /// Packets and notices that software has yet to read.
  MessageId inbox_head = no_id;
  MessageId inbox_tail = no_id;
  /// Schedules that have a step to start.
  RunId ready_head = no_id;
  RunId ready_tail = no_id;
  /// Only to look ahead by.
  RunId latest_run = no_id;
  StrandId parked = no_id;

  /// These two only ever grow, and may wrap.
  std::uint32_t arrivals = 0;
  std::uint32_t completions = 0;

  bool has_work() const { return inbox_head != no_id || ready_head != no_id; }
};

}  // namespace tryst
