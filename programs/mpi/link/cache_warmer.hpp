#pragma once

#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "programs/mpi/link/stopwatch.hpp"

namespace tryst::mpi {

/// A real rank keeps its core while it waits, and so its caches. Here other ranks have had the
/// core, so the rank fetches its memory again before its compute is timed. A turn is the time from
/// an answer to the next hand-over; only one that was long the last time is worth the fetch.
class CacheWarmer {
 public:
  /// The rank is about to return from a call at that site.
  void begin_turn(std::uint32_t site);
  void end_turn(Nanoseconds compute);

 private:
  /// A site, and how many short turns have passed since a long one. That tells the last wait of an
  /// exchange from the others.
  using Turn = std::pair<std::uint32_t, std::int64_t>;

  Turn turn_;
  std::set<Turn> long_turns_;
  std::vector<std::uintptr_t> pages_;
  std::int64_t fetches_ = 0;
  std::int64_t next_survey_ = 1;
};

}  // namespace tryst::mpi
