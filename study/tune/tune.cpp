#include "study/tune/tune.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "collectives/selection/selection.hpp"
#include "machine/stack.hpp"
#include "sim/files/file_guard.hpp"
#include "sim/text.hpp"
#include "workload/path_parameters.hpp"

namespace tryst {
namespace {

constexpr std::int64_t most_tuning_runs = 100'000;

template <class Value>
std::set<Value> distinct(const std::vector<Value>& values) {
  return {values.begin(), values.end()};
}

std::vector<coll::Variant> variants_of(const coll::Algorithm& algorithm, const TuneRequest& request,
                                       Bytes size) {
  std::set<int> radices{algorithm.takes_radix() ? algorithm.radix.standard : 0};
  for (const int radix : request.radices) {
    if (algorithm.takes_radix() && radix >= algorithm.radix.least) radices.insert(radix);
  }
  std::set<Bytes> segments{algorithm.standard_segment};
  for (const Bytes segment : request.segments) {
    if (algorithm.takes_segment && segment > 0_B && segment < size) segments.insert(segment);
  }
  std::vector<coll::Variant> variants;
  for (const int radix : radices) {
    for (const Bytes segment : segments) variants.push_back({&algorithm, radix, segment});
  }
  return variants;
}

std::vector<Trial> trials_for(CollectiveKind kind, const TuneRequest& request, Bytes size,
                              Tuning& tuning) {
  const bool has_switches = tuning.scenarios.front().machine.collectives.switches.is_on();
  std::vector<Trial> trials;
  for (const coll::Algorithm& algorithm : coll::algorithms_of(kind)) {
    // It sends the same messages as another.
    if (algorithm.name == "two_proc") continue;
    if (algorithm.name == "switch" && !has_switches) continue;
    for (const coll::Variant& variant : variants_of(algorithm, request, size)) {
      if (request.library && !coll::offers(*request.library, variant)) continue;
      const auto assumption =
          request.library ? coll::assumption_of(*request.library, variant) : std::nullopt;
      if (assumption && !request.assumed.contains(*assumption)) {
        tuning.withheld[*assumption].insert(algorithm.name);
      } else {
        trials.push_back({variant});
      }
    }
  }
  if (trials.empty()) {
    throw InputError({"--mpi"},
                     fmt::format("that library has no choice of algorithm for {}", name_of(kind)));
  }
  return trials;
}

std::string_view defaults_of(coll::Library library, const MachineRequest& machine) {
  const bool has_han =
      library == coll::Library::openmpi && coll::uses_han(load_machine(machine).collectives);
  return has_han ? coll::open_mpi_5_table : name_of(library);
}

Rank rank_count_of(const Scenario& scenario) {
  return static_cast<Rank>(scenario.placement.size());
}

void add_cases(const TuneRequest& request, const std::set<CollectiveKind>& kinds, Tuning& tuning) {
  std::vector<TuneCase>& cases = tuning.cases;
  std::int64_t runs = 0;
  for (const CollectiveKind kind : kinds) {
    for (const Scenario& scenario : tuning.scenarios) {
      for (const Bytes size : sizes_to_tune(request, kind)) {
        cases.push_back(
            {kind, rank_count_of(scenario), size, {}, trials_for(kind, request, size, tuning)});
        runs += 1 + std::ssize(cases.back().trials);
        if (runs <= most_tuning_runs) continue;
        throw InputError(fmt::format("that would take over {} runs; give fewer values",
                                     with_commas(most_tuning_runs)));
      }
    }
  }
}

}  // namespace

DataPath path_to_tune(const TuneRequest& request) {
  return path_options_in(request.scenario.parameters).applied_to(DataPath::host);
}

std::set<Bytes> sizes_to_tune(const TuneRequest& request, CollectiveKind kind) {
  const auto given = request.scenario.parameters.find("size");
  const bool has_parameter = given != request.scenario.parameters.end();
  if (kind == CollectiveKind::barrier) return {0_B};
  if (has_parameter && !request.sizes.empty())
    throw InputError("give --sizes or -p size, not both");
  if (has_parameter) return {located({"-p size"}, [&] { return parse_bytes(given->second); })};
  if (!request.sizes.empty()) return distinct(request.sizes);
  return {8_B, 64_B, 512_B, 4_KiB, 32_KiB, 256_KiB, 2_MiB};
}

std::vector<Scenario> scenarios_to_tune(const TuneRequest& request, CollectiveKind kind) {
  ScenarioRequest common = request.scenario;
  common.workload = name_of(kind);
  common.parameters.erase("size");
  for (const char* name : {"algorithm", "k", "segment"}) {
    if (!common.parameters.contains(name)) continue;
    throw InputError({"-p"},
                     fmt::format("tune varies {} itself; see --radices and --segments", name));
  }
  if (request.library) {
    common.machine.settings.emplace_back("collectives.selection",
                                         defaults_of(*request.library, common.machine));
  }
  std::vector<Scenario> scenarios;
  if (request.rank_counts.empty()) scenarios.push_back(prepare(common));
  for (const std::int64_t ranks : distinct(request.rank_counts)) {
    common.ranks = ranks;
    scenarios.push_back(prepare(common));
  }
  if (path_to_tune(request) != DataPath::gpu) return scenarios;
  // The table that is tuned is then that of the GPUs' buffers.
  for (Scenario& scenario : scenarios) {
    CollectiveConfig& config = scenario.machine.collectives;
    if (config.gpu_selection && !request.library) config.selection = *config.gpu_selection;
    config.gpu_selection.reset();
  }
  return scenarios;
}

void TuneCase::rank_trials() {
  std::ranges::sort(trials, {}, [](const Trial& trial) {
    const auto& [algorithm, radix, segment] = trial.variant;
    return std::tuple(trial.standing == Standing::untried, trial.time, trial.fell_back, algorithm,
                      radix, segment);
  });
}

const Trial& TuneCase::winner() const {
  if (trials.empty() || trials.front().standing == Standing::untried) return standard;
  return trials.front().time < standard.time ? trials.front() : standard;
}

const Scenario& Tuning::scenario_with(Rank ranks) const {
  return *std::ranges::find(scenarios, ranks, rank_count_of);
}

std::int64_t Tuning::count(Standing standing) const {
  std::int64_t sum = 0;
  for (const auto* list : {&cases, &untried_cases}) {
    for (const TuneCase& tuned : *list) {
      sum += std::ranges::count(tuned.trials, standing, &Trial::standing);
      if (tuned.standard.standing == standing) ++sum;
    }
  }
  return sum;
}

std::string vendor_library(const TuneRequest& request) {
  const MpiStack stack = load_machine(request.scenario.machine).mpi_stack;
  if (stack == MpiStack::unspecified || library_that_takes_orders(stack)) return {};
  // Beside a kind of MPICH, Open MPI can only be a second library.
  const bool is_second = request.library == coll::Library::openmpi && stack != MpiStack::other;
  return std::string(is_second ? "" : label_of(stack));
}

Scenario scenario_of(const Tuning& tuning, const TuneCase& tuned, const coll::Variant& variant) {
  Scenario scenario = tuning.scenario_with(tuned.ranks);
  PatternParameters& parameters = scenario.request.parameters;
  const auto& [algorithm, radix, segment] = variant;
  if (tuned.kind != CollectiveKind::barrier) parameters["size"] = to_exact_string(tuned.size);
  if (algorithm) parameters["algorithm"] = algorithm->name;
  if (radix != 0) parameters["k"] = std::to_string(radix);
  if (segment != 0_B) parameters["segment"] = to_exact_string(segment);
  scenario.workload = load_pattern(find_builtin_pattern(name_of(tuned.kind))->source(), parameters);
  return scenario;
}

Tuning plan_tuning(const TuneRequest& request) {
  std::set<CollectiveKind> kinds;
  for (const std::string& name : request.collectives) kinds.insert(coll::find_collective(name));
  if (kinds.empty()) throw InputError("name a collective, such as allreduce");
  Tuning tuning{.vendor = vendor_library(request)};
  const InputListener listener([&](const auto& path) { tuning.files.insert(path); });
  tuning.scenarios = scenarios_to_tune(request, *kinds.begin());
  tuning.machine = tuning.scenarios.front().machine.name;
  tuning.selection = tuning.scenarios.front().machine.collectives.selection_name();
  add_cases(request, kinds, tuning);
  return tuning;
}

}  // namespace tryst
