#pragma once

#include <map>
#include <span>
#include <vector>

#include "protocols/job_result.hpp"
#include "workload/communicator.hpp"

namespace tryst {

/// Who has died, and what the survivors know of it. All of them learn of a death at the same time.
/// Ranks are those of the world.
class Casualties {
 public:
  Casualties(Communicators& communicators, Rank ranks)
      : communicators_(communicators), died_at_(ranks, Time::max()), is_known_(ranks) {}

  void add(const Death& death);
  /// Makes those known that happened no later than `moment`, and tells whether any is news.
  bool detect_until(Time moment);

  const std::vector<Death>& deaths() const { return deaths_; }
  /// Time::max() for the living.
  Time died_at(Rank rank) const { return died_at_[rank]; }
  bool is_dead(Rank rank) const { return died_at_[rank] != Time::max(); }
  bool is_known_dead(Rank rank) const { return is_known_[rank]; }

  /// The members that are known to be dead, in order of detection.
  std::span<const Rank> known_in(CommId comm);
  void acknowledge(CommId comm, Rank rank);
  /// The last part of `known_in`: those that `rank` has not acknowledged.
  std::span<const Rank> unacknowledged(CommId comm, Rank rank);

 private:
  struct Losses {
    /// How many of the job's known deaths have been looked at.
    std::size_t seen = 0;
    std::vector<Rank> ranks;
    std::map<Rank, std::size_t> acknowledged;
  };

  Communicators& communicators_;
  std::vector<Death> deaths_;
  std::vector<Time> died_at_;
  std::vector<bool> is_known_;
  std::map<CommId, Losses> losses_;
};

}  // namespace tryst
