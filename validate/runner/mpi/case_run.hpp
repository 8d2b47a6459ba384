#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "runner/matches.hpp"
#include "runner/mpi/calls/executor.hpp"

namespace tryst {

/// One rank's runs of a case. Every call is collective.
///
/// The first run interprets the script, and records its operations and the answers that it got.
/// Later runs replay the recording, for as long as they get the same answers.
class CaseRun {
 public:
  CaseRun(Process& process, const Case& item);
  CaseRun(const CaseRun&) = delete;
  CaseRun& operator=(const CaseRun&) = delete;

  /// Returns this rank's matches, if the case wants them.
  std::vector<ReceivedMessage> warm_up();

  /// The last rank's finish. Nothing if a rank left its recording on the way, which takes time.
  std::optional<Time> run();

  /// This rank's, in the middle one by length of a few more runs.
  std::vector<Return> typical_returns();

  bool is_interpreted() const { return on_any_rank(recording_.empty()); }

  void release() { contexts_.release(); }

 private:
  void restart_program();
  void draw_batch();
  void interpret(auto&& after_batch);
  bool replay();
  void catch_up(std::size_t batches);

  Process& process_;
  bool wants_matches_;
  Workload workload_;
  Contexts contexts_;
  Collectives collectives_;
  std::vector<RealRequest> requests_;
  Executor executor_;

  std::unique_ptr<Program> program_;
  Time start_;
  BoundBatch current_;
  Answers answers_;
  /// Each batch with its answers. Empty once it has proved useless.
  std::vector<BoundBatch> recording_;
};

}  // namespace tryst
