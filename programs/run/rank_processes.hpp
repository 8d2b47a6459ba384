#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "programs/run/capacity.hpp"
#include "programs/run/core_sharing.hpp"
#include "programs/run/run_file.hpp"
#include "programs/run/supervisor_process.hpp"

namespace tryst::live {

/// What a rank's process has done since it was last looked at.
struct Progress {
  std::vector<Record> records;
  Mailbox::State state = Mailbox::State::running;
  /// If it is running: it has computed for at least so long since its last record.
  std::int64_t computed_nanoseconds = 0;
};

/// The ranks as processes. A rank runs from an answer to its next hand-over, and no more run at
/// once than there are cores.
class RankProcesses {
 public:
  /// The ranks wait to be started. Throws InputError or RealRunError.
  RankProcesses(const ProgramCommand& command, std::span<const Locality> localities,
                double compute_scale);

  /// Lets it enter main(), if it has not yet, along with the next ones that there are cores for.
  void start(Rank rank);
  void answer(Rank rank, Answer answer);
  /// Has the rank do a task, when it next waits. Gives the task's result.
  Parcel perform(Rank rank, const Reply& task);

  /// Waits until the rank stops. While a core is idle it gives up after a moment, so that the
  /// simulator can get on with other ranks.
  Progress await(Rank rank);
  void await_stop(Rank rank);
  Progress look_at(Rank rank);
  bool knows_node(Rank rank) const { return mailbox(rank).knows_node; }
  int exit_status(Rank rank) const { return mailbox(rank).exit_status; }

 private:
  Mailbox& mailbox(Rank rank) const { return file_.roster().mailbox(rank); }
  bool is_running(Rank rank) const { return mailbox(rank).state == Mailbox::State::running; }
  void note_stops();
  bool has_idle_core();
  void wake(Rank rank);
  /// Tells whether it has rung.
  bool await_briefly(Bell& bell);
  std::int64_t computed_by(Rank rank) const;

  std::string name_;
  Rank ranks_;
  std::size_t cores_;
  MemoryWatch memory_;
  RunFile file_;
  std::optional<SupervisorProcess> supervisor_;
  CoreSharing sharing_;
  Rank started_ = 0;
  std::vector<Rank> running_;
  /// By rank: how much of its log has been read.
  std::vector<std::size_t> read_;
  std::vector<bool> is_answered_;
};

}  // namespace tryst::live
