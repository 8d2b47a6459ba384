#pragma once

#include <algorithm>

#include "sim/units.hpp"

namespace tryst {

/// Serves one user at a time, in the order of asking. A user learns its turn at once, so waiting
/// costs no event.
class SerialResource {
 public:
  /// Takes the resource for `duration`, and returns when that starts.
  Time reserve(Time earliest, Time duration) {
    const Time start = std::max(earliest, free_at_);
    free_at_ = start + duration;
    return start;
  }

  Time free_at() const { return free_at_; }

 private:
  Time free_at_;
};

}  // namespace tryst
