#include <algorithm>
#include <thread>

#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/options/common_options.hpp"
#include "cli/terminal/output.hpp"
#include "report/mapping/map_report.hpp"
#include "sim/text.hpp"
#include "study/mapping/output.hpp"

namespace tryst::cli {
namespace {

struct Map {
  ScenarioRequest request;
  RemapOptions options;
  MappingDestination destination;
  std::optional<Time> budget;
  std::optional<std::int64_t> steps;
  std::int32_t threads =
      static_cast<std::int32_t>(std::max(std::thread::hardware_concurrency(), 1U));
  bool json = false;

  void declare(Syntax& syntax) {
    add_workload_argument(syntax, request).required();
    syntax.output("-o,--output", "FILE", destination.path, "Where to write the mapping").required();
    add_scenario_options(syntax, request);
    add_region_option(syntax, request);
    syntax.each("--objective", "NAME", "What to minimise: hop-bytes (default), link-load or time",
                [this](const auto& text) {
                  options.objective = named_value<Objective>(text, objective_names);
                });
    syntax.option("--budget", "TIME", budget,
                  "The most time to take (default: 30s); 0s only converts --map");
    syntax.option("--steps", "N", steps,
                  "Search for so many steps instead, with a repeatable result");
    syntax.option("--threads", "N", threads, "How many cores to use (default: all)");
    syntax.each("--export", "FORMAT", "Write FILE for a launcher: openmpi, cray, slurm or bgq",
                [this](const auto& text) {
                  destination.format = named_value<LauncherFormat>(text, launcher_format_names);
                });
    syntax.option("--hosts", "LIST", destination.hosts,
                  "Names for the job's nodes, as in nid[001-064]; --allocation chooses them");
    syntax.option("--reroute", "N", options.reroutes,
                  "Also propose and simulate up to N routes that relieve the heaviest links");
    syntax.option("--extra-hops", "N", options.extra_hops,
                  "How much longer such a route may be (default: 0)");
    add_json_flag(syntax, json);
  }

  SearchLimits limits() const {
    constexpr std::int32_t most_threads = 1024;
    if (threads < 1 || threads > most_threads)
      throw InputError({"--threads"}, fmt::format("it must be from 1 to {}", most_threads));
    if (budget && steps) throw InputError("give --budget or --steps, not both");
    SearchLimits limits{.threads = threads, .seed = request.seed};
    if (steps) {
      limits.steps = std::min(*steps, unlimited_steps);
    } else {
      limits.deadline =
          SearchClock::now() + std::chrono::microseconds(budget.value_or(30_s) / 1_us);
    }
    return limits;
  }

  ExitStatus run() {
    options.limits = limits();
    if (improves_in_place(destination, request)) allow_update(destination.path);
    const Scenario scenario = prepare(request);
    const Allocation allocation = nodes_to_search(scenario);
    const MappingOutput output(destination, scenario, allocation);
    const RemapResult result = remap(scenario, allocation, options);
    const MapReport report{scenario, options.objective, result, destination.path,
                           output.write(result.placement)};
    print_findings(json, {[&] { return map_text(report); }, [&] { return map_json(report); }});
    print_warnings(result.warnings);
    if (destination.hosts && request.allocation.empty() && request.mapping == "block") {
      print_warnings(
          std::vector<std::string>{"--hosts only names the nodes, which were taken to be the "
                                   "machine's first; --allocation says where they are."});
    }
    return ExitStatus::done;
  }
};

}  // namespace

void add_map(Syntax& tryst) {
  tryst.command<Map>("map", "Find a better placement of the ranks, and write it for a launcher",
                     "tryst map halo -m torus -n 512 --allocation 8x8x8 --map random -o halo.map");
}

}  // namespace tryst::cli
