#include <algorithm>
#include <array>
#include <memory>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "machine/stack.hpp"
#include "mapping/launch_line.hpp"
#include "mapping/launcher_file.hpp"
#include "mapping/node_list.hpp"
#include "sim/formats/core_list.hpp"
#include "sim/parallel.hpp"
#include "sim/text.hpp"
#include "study/advice/remedy.hpp"
#include "study/mapping/remap.hpp"
#include "study/program_runs.hpp"
#include "study/traffic_workload.hpp"

namespace tryst {
namespace {

/// The words that give another command the same run.
std::string options_for(const ScenarioRequest& request, std::int64_t ranks) {
  const ScenarioRequest usual;
  std::string text = request.program ? "" : shell_word(request.workload) + " ";
  text += fmt::format("-m {} -n {}", shell_word(request.machine.name), ranks);
  const auto add = [&](std::string_view option, const auto& value, const auto& unless) {
    if (value != unless)
      text += fmt::format(" {} {}", option, shell_word(fmt::format("{}", value)));
  };
  const auto add_pairs = [&](std::string_view option, const auto& pairs) {
    for (const auto& [name, value] : pairs) add(option, fmt::format("{}={}", name, value), "");
  };
  add("--ppn", request.ranks_per_node, usual.ranks_per_node);
  add_pairs("-p", request.parameters);
  add_pairs("--set", request.machine.settings);
  add_pairs("--env", request.machine.environment);
  add_pairs("--limit", changed_limits(request.limits));
  add("--map", request.mapping, usual.mapping);
  add("--allocation", request.allocation, usual.allocation);
  add("--region", request.region, usual.region);
  add("--seed", request.seed, usual.seed);
  return text;
}

/// The same job, but with an allocation that lists its nodes as a launcher will take them.
Scenario with_nodes_in_launch_order(const Scenario& scenario) {
  const Allocation given = nodes_to_search(scenario);
  const Allocation sorted = in_launch_order(given, *scenario.topology);
  if (sorted.nodes == given.nodes) return scenario;
  ScenarioRequest request = scenario.request;
  request.mapping = "block";
  request.allocation = sorted.hosts.empty() ? format_node_list(sorted.nodes)
                                            : fmt::format("{}", fmt::join(sorted.hosts, ","));
  Scenario sorted_job = prepare(request, [&] { return scenario.workload; });
  // A mapping file may have bound it.
  sorted_job.machine = scenario.machine;
  return sorted_job;
}

struct SearchAim {
  Objective objective;
  /// For --objective.
  std::string_view name;
  std::string_view title;
};

constexpr auto search_aims = std::to_array<SearchAim>(
    {{Objective::hop_bytes, "hop-bytes", "Place the ranks for short routes"},
     {Objective::link_load, "link-load", "Place the ranks for even link loads"}});

/// Offers placements on the job's own nodes, each once.
class MappingOffers {
 public:
  explicit MappingOffers(const Baseline& baseline)
      : given_(baseline.scenario),
        scenario_(with_nodes_in_launch_order(given_)),
        stack_(baseline.stack),
        budget_(baseline.budget),
        ranks_(static_cast<Rank>(scenario_.placement.size())),
        per_node_(scenario_.request.ranks_per_node),
        allocation_(nodes_to_search(scenario_)),
        cores_(cores_to_launch_on(scenario_)),
        seen_{given_.placement} {}

  void offer_launchers_own(Remedies& remedies) {
    const Seating seating{allocation_.nodes, per_node_};
    const Placement block = block_placement(ranks_, seating);
    offer(remedies, block,
          {.title = "Fill one node after another",
           .job_script = launch_with(block, Distribution::block),
           .run_options = option_for("block")});
    const Placement cyclic = cyclic_placement(ranks_, seating);
    offer(remedies, cyclic,
          {.title = "Deal the ranks to the nodes in turn",
           .job_script = launch_with(cyclic, Distribution::cyclic),
           .run_options = option_for("cyclic")});
  }

  void offer_searches(Remedies& remedies) {
    std::array<std::optional<Placement>, search_aims.size()> found;
    for_each_in_parallel(found.size(),
                         [&](std::size_t i) { found[i] = search_for(search_aims[i]); });
    for (std::size_t i = 0; i < found.size(); ++i) offer_found(remedies, search_aims[i], found[i]);
    if (seen_.size() > 1 || !remedies.untried.empty()) return;
    remedies.lacking.push_back(
        {Topic::mapping, "a search finds no shorter routes or lighter links"});
  }

 private:
  SearchLimits search_limits() const {
    // A few seconds' worth. `tryst map` can search for longer.
    constexpr std::int64_t most_steps = 4'000'000;
    return {.steps = std::min(repeatable_steps(ranks_), most_steps),
            .threads = 2,
            .seed = scenario_.request.seed,
            .budget = budget_};
  }

  /// Nothing if the budget ends.
  std::optional<Placement> search_for(const SearchAim& aim) const try {
    budget_.check();
    return remap(scenario_, allocation_, {aim.objective, search_limits()}).placement;
  } catch (const BudgetSpent&) {
    return std::nullopt;
  }

  /// The search is repeatable, so the job script can make the file for itself.
  void offer_found(Remedies& remedies, const SearchAim& aim,
                   const std::optional<Placement>& placement) {
    Remedy remedy{.topic = Topic::mapping, .title = std::string(aim.title)};
    if (!placement) {
      remedies.untried.push_back(std::move(remedy));
      return;
    }
    const SearchLimits limits = search_limits();
    const std::string command =
        fmt::format("tryst map {} --objective {} --steps {} --threads {}",
                    options_for(scenario_.request, ranks_), aim.name, limits.steps, limits.threads);
    remedy.risk =
        "It suits these nodes. If the job gets others, give them to `tryst map` with --allocation.";
    remedy.job_script = lines_to_export(command, *placement);
    offer(remedies, *placement, std::move(remedy));
  }

  void offer(Remedies& remedies, const Placement& placement, Remedy remedy) {
    if (std::ranges::count(seen_, placement) > 0) return;
    seen_.push_back(placement);
    remedy.topic = Topic::mapping;
    try {
      if (!traffic_) traffic_ = traffic_of(scenario_, budget_);
    } catch (const BudgetSpent&) {
      remedies.untried.push_back(std::move(remedy));
      return;
    }
    const Bytes before = bytes_between_nodes(*traffic_, given_.placement);
    const Bytes after = bytes_between_nodes(*traffic_, placement);
    if (after != before) {
      remedy.mechanism = fmt::format("Traffic between nodes goes from {} to {}.", to_string(before),
                                     to_string(after));
    }
    if (!given_.machine.rank_order.empty())
      remedy.job_script.insert(remedy.job_script.begin(),
                               fmt::format("unset {}", rank_order_variable));
    remedy.apply = [placement](Scenario& scenario) { scenario.placement = placement; };
    remedies.offered.push_back(std::move(remedy));
  }

  /// Empty if a mapping file chose other nodes than the option would.
  std::string option_for(const std::string& mapping) const {
    const Allocation usual =
        allocation_for(placement_request(scenario_.request, ranks_), *scenario_.topology);
    if (usual.nodes != allocation_.nodes) return {};
    const std::string& nodes = scenario_.request.allocation;
    return fmt::format(
        "--map {}{}", mapping,
        nodes == given_.request.allocation ? "" : " --allocation " + shell_word(nodes));
  }

  std::vector<std::string> launch_with(const Placement& placement,
                                       Distribution distribution) const {
    const LaunchShape shape = shape_of(placement);
    if (is_open_mpi(stack_) && !are_first_cores(cores_)) {
      // Open MPI 4 and 5 share no option for a list of cores, but they do share the rankfile.
      ScenarioRequest request = scenario_.request;
      request.mapping = distribution == Distribution::block ? "block" : "cyclic";
      return lines_to_export(fmt::format("tryst map {} --budget 0s", options_for(request, ranks_)),
                             placement);
    }
    if (is_open_mpi(stack_)) {
      return {open_mpi_line(shape, distribution) + (cores_.empty() ? "" : " --bind-to core") +
              " ./app"};
    }
    std::string line = srun_line(shape, distribution) + srun_binding(cores_) + " ./app";
    if (distribution == Distribution::block && !shape.is_even()) {
      line +=
          fmt::format("  # as --distribution=block,Pack on nodes of {} CPUs", shape.ranks_per_node);
    }
    return {line};
  }

  LauncherFormat format() const {
    if (is_open_mpi(stack_)) return LauncherFormat::openmpi;
    const bool is_full = std::ssize(allocation_.nodes) * per_node_ == ranks_;
    return stack_ == MpiStack::cray_mpich && is_full ? LauncherFormat::cray : LauncherFormat::slurm;
  }

  std::vector<std::string> lines_to_export(std::string search, const Placement& placement) const {
    const std::string file = "ranks.txt";
    search += fmt::format(" --export {} -o {}",
                          launcher_format_names[static_cast<std::size_t>(format())], file);
    if (format() == LauncherFormat::slurm && allocation_.hosts.empty() &&
        !has_host_names(*scenario_.topology)) {
      search += " --hosts \"$SLURM_JOB_NODELIST\"";
    }
    if (const auto& program = scenario_.request.program) {
      const std::string& trace = program->options().trace_folder;
      search += trace.empty() ? " -- " + scenario_.request.workload : " " + shell_word(trace);
    }
    // The line that launches does not depend on the hosts' names.
    const Allocation named{allocation_.nodes, {allocation_.nodes.size(), "host"}};
    const LaunchedJob job{placement, named, per_node_, *scenario_.topology, cores_};
    return {search, launcher_file(format(), job, file).launch_line};
  }

  const Scenario& given_;
  Scenario scenario_;
  MpiStack stack_;
  Budget budget_;
  Rank ranks_;
  std::int32_t per_node_;
  Allocation allocation_;
  std::vector<std::int32_t> cores_;
  std::optional<TrafficMatrix> traffic_;
  std::vector<Placement> seen_;
};

}  // namespace

void offer_mappings(const Baseline& baseline, Remedies& remedies) {
  if (baseline.sizes_between_nodes.empty()) {
    remedies.lacking.push_back({Topic::mapping, "no message leaves its node"});
    return;
  }
  offer_nic_policies(baseline, remedies);
  const auto offers = std::make_shared<MappingOffers>(baseline);
  offers->offer_launchers_own(remedies);
  remedies.search = [offers](Remedies& more) { offers->offer_searches(more); };
}

}  // namespace tryst
