#pragma once

#include <cstdint>

#include "traces/recorder/journal/clock.hpp"

namespace tryst::recorder {

/// What happened to a thread's core while it computed. The fields are those of an event.
struct Disturbance {
  Nanoseconds interrupted = 0;
  std::uint32_t pace = 0;
  bool has_slept = false;
};

/// Watches one thread's core. A look takes about 2 us, so it looks only after 100 us or more: no
/// loss of the core that is longer can pass unseen.
class CoreWatch {
 public:
  /// The thread enters a call. Tells of the time since it left the last.
  Disturbance enter(Nanoseconds now) {
    return is_due(now) ? look(now) : Disturbance{.pace = pace_};
  }

  /// The thread is about to leave a call. Tells whether this has taken time.
  bool leave(Nanoseconds now) {
    if (!is_due(now)) return false;
    restart();
    return true;
  }

 private:
  bool is_due(Nanoseconds now) const { return now - wall_ >= 100'000; }
  Disturbance look(Nanoseconds now);
  void restart();

  /// At the last look.
  Nanoseconds wall_ = 0;
  Nanoseconds cpu_ = 0;
  long sleeps_ = 0;
  std::uint32_t pace_ = 0;
};

}  // namespace tryst::recorder
