#pragma once

#include <algorithm>
#include <cstdint>

#include "protocols/core/agent.hpp"
#include "protocols/core/ids.hpp"

namespace tryst {

/// A thread of the application, working through its rank's operations. It has no stack: a call that
/// cannot finish notes its `phase`, and is entered again when the strand wakes.
struct Strand : Agent {
  enum class State : std::uint8_t { unused, running, finalized };

  StrandId id = no_id;
  std::uint32_t next_operation = 0;
  /// How many more of the requests that it watches must complete.
  std::uint32_t pending = 0;
  /// The last that a blocking call has started.
  RequestId request = no_id;
  StrandId next_parked = no_id;

  State state = State::unused;
  /// How far the present call has come; 0 before it starts.
  std::uint8_t phase = 0;
  /// Its clock was not ahead when it took up the call, so it has seen all that has arrived.
  bool is_current = false;
  /// Any arrival wakes it.
  bool is_parked = false;
  /// Its call has nothing to do but read arrivals until `pending` is zero.
  bool only_reads = false;
  /// It computes, and looks at arrivals only now and then.
  bool polls_periodically = false;

  /// Of its one valid wake-up event; others are stale.
  Time wakes_at = Time::max();
  /// Waiting that has no reason yet, and when it began.
  Time idle;
  Time idle_since;

  /// True the first time that the call reaches `next`.
  bool enters(std::uint8_t next) {
    if (phase >= next) return false;
    phase = next;
    return true;
  }

  void idle_until(Time time) {
    if (time <= clock) return;
    if (idle == Time()) idle_since = clock;
    idle += time - clock;
    clock = time;
  }

  /// Gives `reason` to the unexplained waiting, or to `most` of it.
  Time blame(Reason reason, Time most = Time::max()) {
    const Time share = std::min(idle, most);
    spent[reason] += share;
    idle -= share;
    return share;
  }
};

}  // namespace tryst
