#pragma once

#include <exception>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "programs/run/program_command.hpp"
#include "programs/run/standard_input.hpp"
#include "study/scenario.hpp"
#include "traces/model/trace.hpp"

namespace tryst {

/// A user's program as the workload of a command. It is run once for each number of ranks, and
/// replayed after that. Threads may share it.
class ProgramRuns {
 public:
  using Simulate = std::function<void(const Scenario&)>;

  struct Options {
    live::ProgramCommand command;
    /// Where to keep the trace, if anywhere.
    std::string trace_folder;
    /// The folder's name is then followed by the ranks, as in melt-64.
    bool varies_ranks = false;
  };

  explicit ProgramRuns(Options options) : options_(std::move(options)) {}

  const Options& options() const { return options_; }
  /// One that has yet to run. The two take turns, and each run gets the same standard input.
  std::shared_ptr<ProgramRuns> variant(Options options) const;
  /// It has only a name. Throws an InputError if the program cannot be run.
  Workload outline() const;

  /// As `prepare`, but with the outline for a workload.
  Scenario placed(const ScenarioRequest& request) const;
  /// For a scenario that has the outline. If no kept run serves it, `simulate` gets the program
  /// itself, and that run is kept.
  void run_if_new(const Scenario& scenario, const Simulate& simulate);
  /// For the same. It runs the program if it has to.
  Workload replay_for(const Scenario& scenario);

  /// Prepares the request for `simulate`, which so gets the program itself if that has yet to run.
  /// A running program cannot be rid of interruptions. So if it met any, `simulate` is then called
  /// again with a replay that is, and whose result replaces the first.
  void prepare_and(const ScenarioRequest& request, bool is_needed_again, const Simulate& simulate);

 private:
  struct Run {
    trace::Trace trace;
    /// If the program has looked at it.
    std::optional<Placement> placement;
    bool depends_on_timing = false;
  };

  struct Turns {
    live::StandardInput input;
    std::recursive_mutex mutex;
  };

  const Run* find(const Scenario& scenario) const;
  void run(Scenario scenario, bool keeps_trace, const Simulate& simulate);

  Options options_;
  std::shared_ptr<Turns> turns_ = std::make_shared<Turns>();
  std::vector<Run> runs_;
  std::exception_ptr failure_;
};

}  // namespace tryst
