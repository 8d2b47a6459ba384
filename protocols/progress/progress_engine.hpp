#pragma once

#include <unordered_map>

#include "protocols/core/message.hpp"
#include "protocols/core/strand.hpp"
#include "protocols/progress/periodic_polls.hpp"
#include "protocols/progress/progress_threads.hpp"
#include "sim/event_queue.hpp"
#include "sim/random.hpp"

namespace tryst {

/// Decides who takes a protocol's next step, and when. A NIC acts at once. All else lies in the
/// rank's inbox until a strand in a polling call, or a progress thread, drains it.
class ProgressEngine {
 public:
  explicit ProgressEngine(Engine& engine);

  /// `resume` is called with a strand's id when it is to go on.
  void set_resume_handler(EventQueue::Handler resume) { resume_ = resume; }
  EventQueue::Handler resume_event() const { return resume_; }
  ProgressThreads& threads() { return threads_; }

  void arrive(Message& message);
  void leave_for_software(Message& message);
  /// Something has changed in the rank: wakes whoever is there to see it.
  void alert(Rank rank);

  /// Reads all that has arrived, and starts the steps of schedules that were waiting for it.
  void drain(Agent& agent);

  /// The NIC of `rank`, as it takes up a message now.
  Agent nic_taking(const Message& message, Rank rank);
  /// The NIC of the host's rank, as it takes up a command.
  Agent nic_serving(const Agent& host);

  /// The strand sleeps until there is something to read.
  void park(Strand& strand);
  /// Resumes it as soon as it would notice, if it is parked.
  void wake(Strand& strand);
  /// Resumes it at `time`, unless it is due sooner.
  void resume_at(Strand& strand, Time time);
  void unpark(Strand& strand);

  /// Valid while the strand `polls_periodically`.
  PeriodicPolls& polls_of(const Strand& strand) { return periodic_polls_[strand.id]; }

 private:
  void read(Agent& agent, Message& message);
  bool notices_at_once(const Strand& strand) const;
  Time notices_at(const Strand& strand);

  Engine& engine_;
  ProgressThreads threads_;
  EventQueue::Handler resume_ = EventQueue::Handler::none;
  Random jitter_;
  std::unordered_map<StrandId, PeriodicPolls> periodic_polls_;
};

}  // namespace tryst
