#pragma once

#include <vector>

#include "protocols/config.hpp"
#include "protocols/core/agent.hpp"
#include "protocols/core/ids.hpp"
#include "sim/event_queue.hpp"

namespace tryst {

/// The factor by which a progress thread stretches its rank's compute; 1 if there is none.
double compute_slowdown(const MpiConfig& mpi);

/// A thread in each rank that reads arrivals while the application is elsewhere: the library's own
/// for the whole run, or one that the application lends for a while.
class ProgressThreads {
 public:
  explicit ProgressThreads(Engine& engine);

  bool is_running(Rank rank) const;
  void lend_helper(Rank rank, Time until);
  void stop(Rank rank) {
    if (!threads_.empty()) threads_[rank].runs_until = Time();
  }
  /// Has the rank's thread, if it has one, attend to its work.
  void alert(Rank rank);

 private:
  struct Thread : Agent {
    Time runs_until;
    bool is_due = false;
  };

  void create_threads();
  void run(std::uint32_t rank);

  Engine& engine_;
  EventQueue::Handler run_;
  std::vector<Thread> threads_;
};

}  // namespace tryst
