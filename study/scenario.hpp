#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "machine/machine_file.hpp"
#include "machine/settings.hpp"
#include "machine/variables/environment.hpp"
#include "study/simulate.hpp"
#include "workload/pattern.hpp"

namespace tryst {

/// A machine as the options -m, --set and --env give it.
struct MachineRequest {
  std::string name{default_preset};
  SettingTexts settings;
  /// Applied after the settings.
  Environment environment;
};

Machine load_machine(const MachineRequest& request);

class ProgramRuns;

/// A run as the common options give it.
struct ScenarioRequest {
  std::string workload;
  /// If set, `workload` is only its command line, to be shown.
  std::shared_ptr<ProgramRuns> program;
  PatternParameters parameters;
  MachineRequest machine;
  /// Unless given, a trace's own count, or that of 16 nodes if the machine has so many.
  std::optional<std::int64_t> ranks;
  std::int32_t ranks_per_node = 1;
  /// Otherwise a 1 above is only the default, and a machine that is one computer takes all ranks.
  bool states_ranks_per_node = false;
  std::string mapping = "block";
  /// Both as in PlacementRequest.
  std::string allocation;
  std::vector<NodeId> taken;
  std::uint64_t seed = 0;
  /// The part of the run that counts, if not all.
  std::string region;
  Limits limits;
  /// If set, in place of the machine's.
  std::shared_ptr<const Topology> topology;
};

/// A run that is ready to simulate.
struct Scenario {
  ScenarioRequest request;
  Workload workload;
  Machine machine;
  std::shared_ptr<const Topology> topology;
  Placement placement;
};

/// A program has only its outline until `prepare` has placed its ranks. Throws InputError.
Workload load_workload(const ScenarioRequest& request);

/// Reads the files and places the ranks, and runs a program to replay it. Throws InputError.
Scenario prepare(const ScenarioRequest& request);
/// The same, where `load` gives the request's workload, which may then be read once for many runs.
Scenario prepare(const ScenarioRequest& request, const std::function<Workload()>& load);

/// Whether the run is so small that finding its critical path costs little.
bool is_quick_to_explain(const Scenario& scenario);

/// What `prepare` asked of mapping/.
PlacementRequest placement_request(const ScenarioRequest& request, Rank ranks);

/// The core of each slot that any mapping of this job may use, or none to leave it to the launcher.
std::vector<std::int32_t> cores_to_launch_on(const Scenario& scenario);

/// The seed and the limits are the request's, whatever `options` holds.
RunResult simulate(const Scenario& scenario, RunOptions options = {});

/// As `--limit NAME=TEXT`. Throws an InputError with no location.
void set_limit(Limits& limits, std::string_view name, std::string_view text);
/// What `--limit` takes to give them.
SettingTexts changed_limits(Limits limits);

}  // namespace tryst
