#include "study/scenario.hpp"

#include <algorithm>
#include <filesystem>
#include <limits>

#include <fmt/format.h>

#include "machine/binding.hpp"
#include "machine/checks.hpp"
#include "machine/settings.hpp"
#include "sim/files/file_guard.hpp"
#include "sim/text.hpp"
#include "study/load_workload.hpp"
#include "study/message_ways.hpp"
#include "study/placing.hpp"
#include "study/program_runs.hpp"
#include "study/traffic_workload.hpp"

namespace tryst {
namespace {

constexpr std::int64_t default_nodes = 16;

std::optional<std::int64_t> stated_ranks(const ScenarioRequest& request, Workload& workload) {
  if (!workload.ranks) return request.ranks;
  // A matrix does not mention ranks that neither send nor receive.
  if (matrix_of(workload) && request.ranks > workload.ranks)
    workload.ranks = static_cast<Rank>(*request.ranks);
  if (request.ranks && *request.ranks != *workload.ranks) {
    throw InputError({workload.file},
                     fmt::format("it has {}, but -n asks for {}", counted(*workload.ranks, "rank"),
                                 *request.ranks));
  }
  return *workload.ranks;
}

/// From here on the library's order is the request's mapping, so that a study can try others.
void adopt_rank_order(Scenario& scenario) {
  const std::string& order = scenario.machine.rank_order;
  ScenarioRequest& request = scenario.request;
  if (order.empty()) return;
  if (!equal_ignoring_case(request.mapping, "block")) {
    throw InputError({"--map"}, fmt::format("--env {} places the ranks too; give only one",
                                            rank_order_variable));
  }
  request.mapping = order;
  std::erase_if(request.machine.environment, [](const auto& variable) {
    return variable.first == rank_order_variable || variable.first == rank_order_file_variable;
  });
}

/// What was assumed on the way joins the workload's warnings, which every command shows.
void place(Scenario& scenario, Rank ranks) {
  const ScenarioRequest& request = scenario.request;
  scenario.placement =
      place_and_bind(placement_request(request, ranks), scenario.machine, request.machine.settings,
                     *scenario.topology, request.limits, scenario.workload.warnings);
}

/// Ranks that are spread by default must not meet a network that nobody has described.
bool keeps_to_one_node(const Scenario& scenario) {
  const ScenarioRequest& request = scenario.request;
  std::error_code ignored;
  const bool names_nodes = !request.allocation.empty() || request.topology ||
                           std::filesystem::is_regular_file(request.mapping, ignored);
  return !request.states_ranks_per_node && request.ranks_per_node == 1 && !names_nodes &&
         is_one_computer(scenario.machine);
}

void choose_region(Scenario& scenario) {
  if (scenario.request.region == loop_region) {
    Scenario quick = scenario;
    quick.machine.network.model = NetworkModel::latency;
    const auto ranks = static_cast<Rank>(scenario.placement.size());
    scenario.workload = with_main_loop(scenario.workload, ranks, [&](const Workload& watched) {
      quick.workload = watched;
      simulate(quick);
    });
  }
  scenario.workload.region = scenario.request.region;
}

/// A user who has said where the buffers are needs no reminder.
std::optional<std::string> unused_gpus_warning(const Scenario& scenario, const CallMix& calls) {
  const std::int32_t gpus = scenario.machine.protocols.gpu.node.count;
  if (gpus == 0 || scenario.request.parameters.contains("buffer")) return std::nullopt;
  if (!calls.uses(DataPath::host) || calls.uses(DataPath::gpu) || calls.uses(DataPath::nccl))
    return std::nullopt;
  const Workload& workload = scenario.workload;
  // A GOAL file and a matrix have none.
  const bool takes_parameters = !workload.ranks || workload.is_application();
  return fmt::format(
      "{} has {} a node, but no message of this run uses one: all buffers are on the host.{}",
      scenario.machine.name, counted(gpus, "GPU"),
      takes_parameters ? " Give -p buffer=gpu for GPU-aware MPI, -p library=nccl for NCCL, or "
                         "-p buffer=host if that is what you mean."
                       : "");
}

/// Each visit to a workload's own region "loop" is a step, unless one holds them all.
std::int64_t steps_measured(const Workload& workload, const JobResult& job) {
  const bool visits_steps = workload.region == loop_region && job.region && job.region->visits > 1;
  return visits_steps ? job.region->visits : workload.loop_steps;
}

ParameterTable table_of(Limits& limits) {
  ParameterTable table;
  table.add("ranks", limits.ranks, "").between(1, std::numeric_limits<Rank>::max());
  table.add("script_steps", limits.script_steps, "").at_least(1);
  table.add("script_operations", limits.script_operations, "").at_least(1);
  table.add("script_memory", limits.script_memory, "").at_least(1);
  table.add("idle_polls", limits.idle_polls, "").at_least(1);
  return table;
}

}  // namespace

Machine load_machine(const MachineRequest& request) {
  Machine machine = load_machine(request.name);
  set_from_options(machine, request.settings);
  apply_environment(machine, request.environment);
  // These are read only when a run starts.
  for (const Setting& setting : settings_of(machine)) {
    if (setting.is_path) note_input(setting.value.text());
  }
  return machine;
}

PlacementRequest placement_request(const ScenarioRequest& request, Rank ranks) {
  return {ranks,        request.ranks_per_node, request.mapping, request.allocation,
          request.seed, request.taken};
}

std::vector<std::int32_t> cores_to_launch_on(const Scenario& scenario) {
  const auto ranks = static_cast<std::int32_t>(scenario.placement.size());
  const std::int32_t slots =
      std::max(slots_used(scenario.placement), std::min(scenario.request.ranks_per_node, ranks));
  return cores_to_launch_on(scenario.machine, slots);
}

Workload load_workload(const ScenarioRequest& request) {
  if (request.program) return request.program->outline();
  return load_workload(request.workload, request.parameters, request.limits);
}

Scenario prepare(const ScenarioRequest& request) {
  return prepare(request, [&] { return load_workload(request); });
}

Scenario prepare(const ScenarioRequest& request, const std::function<Workload()>& load) {
  std::int64_t per_node = request.ranks_per_node;
  if (per_node < 1) throw InputError({"--ppn"}, "a node needs at least one rank");
  if (request.ranks) located({"-n"}, [&] { check_rank_count(*request.ranks, request.limits); });

  Scenario scenario{.request = request, .machine = load_machine(request.machine)};
  check_node(scenario.machine, per_node);
  adopt_rank_order(scenario);
  scenario.workload = load();
  for (const auto& [name, text] : request.parameters) note_if_file(text);

  auto stated = stated_ranks(request, scenario.workload);
  if (keeps_to_one_node(scenario)) {
    stated = per_node = stated.value_or(std::min(default_nodes, scenario.machine.node.cores));
    check_node(scenario.machine, per_node);
    scenario.request.ranks_per_node = static_cast<std::int32_t>(per_node);
  }
  const std::int64_t nodes_wanted =
      std::ssize(request.taken) + (stated ? (*stated + per_node - 1) / per_node : default_nodes);
  scenario.topology = request.topology;
  if (!scenario.topology) scenario.topology = topology_of(scenario.machine, nodes_wanted);
  const std::int64_t ranks = stated.value_or(
      per_node * std::min<std::int64_t>(scenario.topology->node_count(), default_nodes));
  check_rank_count(ranks, request.limits);
  check_room(scenario.machine, *scenario.topology, ranks, per_node);
  place(scenario, static_cast<Rank>(ranks));
  if (request.program && !scenario.workload.start)
    scenario.workload = request.program->replay_for(scenario);
  if (!request.region.empty()) choose_region(scenario);
  return scenario;
}

bool is_quick_to_explain(const Scenario& scenario) {
  constexpr std::size_t most_ranks = 512;
  // The sites are what a program's owner asks for first.
  constexpr std::size_t most_ranks_with_sites = 4096;
  return scenario.placement.size() <=
         (scenario.workload.sites ? most_ranks_with_sites : most_ranks);
}

RunResult simulate(const Scenario& scenario, RunOptions options) {
  options.job.seed = scenario.request.seed;
  options.job.limits = scenario.request.limits;
  const Machine& machine = scenario.machine;
  const Workload& workload = scenario.workload;
  LoopWatch first_rank(workload);
  if (options.job.explain && workload.is_application() && workload.region.empty() &&
      !options.job.on_return) {
    options.job.on_return = [&](Rank rank, const Operation& operation, Time time) {
      if (rank == 0) first_rank.note(operation, time);
    };
  }
  CallScales scales;
  const bool weighs = !machine.trust.is_empty() || machine.protocols.gpu.node.count > 0;
  RunResult result = simulate(weighs ? scales.weighing(scenario.workload) : scenario.workload,
                              machine, *scenario.topology, scenario.placement, options);
  result.calls = scales.total();
  const std::int64_t steps = steps_measured(workload, result.job);
  result.loop = steps > 0 ? LoopTime{steps, result.job.time} : first_rank.loop();
  if (auto warning = unmeasured_way_warning(machine, ways_taken(scenario.placement, result.job)))
    result.job.warnings.push_back(std::move(*warning));
  if (auto warning = unused_gpus_warning(scenario, result.calls))
    result.job.warnings.push_back(std::move(*warning));
  return result;
}

void set_limit(Limits& limits, std::string_view name, std::string_view text) {
  table_of(limits).at(name).assign({std::string(text)});
}

SettingTexts changed_limits(Limits limits) {
  Limits usual;
  const ParameterTable defaults = table_of(usual);
  SettingTexts changed;
  for (const MachineParameter& limit : table_of(limits)) {
    if (limit.get() != defaults.at(limit.key).get())
      changed.emplace_back(limit.key, limit.get().text());
  }
  return changed;
}

}  // namespace tryst
