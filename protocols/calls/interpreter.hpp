#pragma once

#include <memory>
#include <span>
#include <vector>

#include "protocols/calls/calls.hpp"
#include "protocols/calls/process.hpp"
#include "protocols/calls/waits.hpp"
#include "protocols/failures/failures.hpp"

namespace tryst {

/// Draws each rank's operations from the program, and steps its strands through them.
class Interpreter {
 public:
  explicit Interpreter(Engine& engine);

  Rank ranks_finished() const { return ranks_finished_; }
  std::span<const Process> processes() const { return processes_; }
  bool retry_polls() { return waits_.spins().retry(); }
  std::vector<std::string> program_warnings() const { return program_->warnings(); }
  std::vector<RankResult> take_results() { return std::move(results_); }

  Process& process_of(const Strand& strand) { return processes_[strand.rank]; }
  /// The strand's rank has died.
  void end_early(Strand& strand);

  /// Throws DeadlockError, with `cause` as its first line.
  [[noreturn]] void report_deadlock(std::string_view cause) const;

 private:
  void resume(StrandId id);
  bool is_threaded(const Strand& strand) const;
  [[gnu::noinline]] void run(Strand& strand);
  bool step(Strand& strand, Process& process);
  bool next_batch(Strand& strand, Process& process);
  void finalize(Strand& strand);

  bool execute(Strand& strand, Process& process, const op::Fork& call);
  bool execute(Strand& thread, Process& process, const op::EndThread& call);
  [[gnu::noinline]] bool execute(Strand& strand, Process& process, const op::Recovery& call);
  bool execute(Strand& strand, Process& process, const auto& call) {
    return calls_.execute(strand, process, call);
  }

  Strand& new_strand(Rank rank, Time start);
  void reckon_with_failures();

  Engine& engine_;
  std::unique_ptr<Program> program_;
  std::vector<Process> processes_;
  std::vector<RankResult> results_;
  Waits waits_{engine_};
  Calls calls_{engine_, waits_};
  /// Only a rank's own calls touch its state, so a call need not wait for the event queue to reach
  /// the rank's clock unless it reads arrivals.
  bool may_run_ahead_;
  Rank ranks_finished_ = 0;
  std::unique_ptr<Failures> failures_;
};

}  // namespace tryst
