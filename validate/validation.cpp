#include "validate/validation.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "machine/checks.hpp"
#include "study/placing.hpp"
#include "validate/calibration/fitted_cases.hpp"
#include "validate/calibration/unknowns.hpp"
#include "validate/cases/suite.hpp"
#include "validate/held_out.hpp"
#include "validate/launch/real_binding.hpp"
#include "validate/rigs/real_noise.hpp"
#include "validate/rigs/real_rig.hpp"
#include "validate/rigs/simulated_rig.hpp"

namespace tryst {
namespace {

std::vector<Case> variations_of(const ValidationRequest& request) {
  constexpr std::size_t most_cases = 1000;
  std::vector<PatternParameters> settings{request.parameters};
  for (const auto& [name, values] : request.variations) {
    if (request.parameters.contains(name))
      throw InputError({"--vary"}, name + " is also given with -p");
    if (values.empty()) throw InputError({"--vary"}, name + " has no values");
    if (settings.size() * values.size() > most_cases) {
      throw InputError({"--vary"}, fmt::format("it makes more than {} cases", most_cases));
    }
    for (const PatternParameters& earlier : std::exchange(settings, {})) {
      for (const std::string& value : values) settings.emplace_back(earlier)[name] = value;
    }
  }
  std::vector<Case> cases;
  cases.reserve(settings.size());
  for (const PatternParameters& setting : settings)
    cases.push_back(case_of(request.workload, setting));
  return cases;
}

Plan plan_for(const ValidationRequest& request, const Machine& machine) {
  Plan plan{.sampling = request.sampling,
            .seed = request.seed,
            .collectives = machine.collectives,
            .library_collectives = request.library_collectives};
  if (request.injects_noise) plan.injected_noise = noise_to_inject(machine);
  if (request.ranks) located({"-n"}, [&] { check_rank_count(*request.ranks, {}); });
  if (request.workload.empty()) {
    if (!request.parameters.empty()) throw InputError({"-p"}, "it needs a WORKLOAD");
    if (!request.variations.empty()) throw InputError({"--vary"}, "it needs a WORKLOAD");
    if (request.ranks == 1) throw InputError({"-n"}, "the standard suite needs two ranks or more");
    plan.cases = standard_suite();
  } else {
    plan.cases = variations_of(request);
  }
  plan.ranks =
      static_cast<Rank>(request.ranks.value_or(load_case(plan.cases[0]).ranks.value_or(2)));
  return plan;
}

WantedPlacement wanted_placement(const ValidationRequest& request, Machine& machine, Rank ranks,
                                 std::vector<std::string>& warnings) {
  const bool is_one_node =
      request.rig == nullptr && request.launcher.command.empty() && !request.mapping;
  const PlacementRequest wish{
      .ranks = ranks,
      .ranks_per_node = request.ranks_per_node.value_or(is_one_node ? ranks : 1),
      .mapping = request.mapping.value_or("block"),
      .seed = request.seed};
  if (wish.ranks_per_node < 1) throw InputError({"--ppn"}, "a node needs at least one rank");
  return {place_and_bind(wish, machine, request.machine.settings,
                         *topology_of(machine, wish.nodes_needed()), {}, warnings),
          request.ranks_per_node.has_value(), request.mapping.has_value()};
}

/// Leaves room for the least number of rounds, on a computer far slower than predicted.
Time patient_timeout(const Measurement& prediction, const Sampling& sampling) {
  Time timeout = default_launch_timeout + sampling.budget;
  for (const CaseResult& result : prediction.results.cases)
    timeout += timing_of(result).median * 20;
  return timeout;
}

/// Whether the sentinel's way was calibrated on this library, and yet never ran at that speed.
bool missed_calibrated_mode(const Machine& machine, const Measurement& real,
                            const Measurement& prediction) {
  const bool is_within_node = real.placement[0].node == real.placement[1].node;
  const Provenance latency = machine.provenance_of(latency_key(is_within_node));
  const Time expected = timing_of(prediction.results.cases[0]).median;
  return latency.origin == Origin::measured && latency.source == real.results.library &&
         !is_oversubscribed(real.results) &&
         are_different_modes(choose_mode(real.results.cases[0], expected).sentinel, expected);
}

/// The rounds to compare: those in which the computer was most like the machine file.
std::set<int> comparable_rounds(const CaseResult& measured, const CaseResult& predicted,
                                std::vector<std::string>& warnings) {
  const Time expected = timing_of(predicted).median;
  const Mode mode = choose_mode(measured, expected);
  if (const auto sentence = describe(mode)) warnings.push_back(*sentence);
  if (are_different_modes(mode.sentinel, expected)) {
    warnings.push_back(fmt::format(
        "An empty message took {}, and takes {} by the machine file: it was not calibrated on "
        "this set-up, or the computer's speed has changed since.",
        to_string(mode.sentinel / sentinel_messages), to_string(expected / sentinel_messages)));
  }
  return mode.rounds;
}

Validation compare(const Plan& plan, bool has_sentinel, const Measurement& real,
                   const Measurement& prediction) {
  Validation validation{
      .library = real.results.library, .placement = real.placement, .warnings = real.warnings};
  for (const Site& site : real.results.sites) validation.hosts.push_back(site.host);
  for (const std::string& warning : prediction.warnings) validation.warnings.push_back(warning);

  const std::size_t first = has_sentinel ? 1 : 0;
  // Among ranks that share cores, the sentinel shows the scheduler and not the computer's speed.
  const std::set<int> rounds =
      first == 0 || is_oversubscribed(real.results)
          ? std::set<int>()
          : comparable_rounds(real.results.cases[0], prediction.results.cases[0],
                              validation.warnings);
  std::vector<double> sizes;
  std::vector<Contender> contenders;
  for (std::size_t i = first; i < plan.cases.size(); ++i) {
    const Timing predicted = timing_of(prediction.results.cases[i]);
    Comparison& item = validation.cases.emplace_back(
        Comparison{plan.cases[i].name, timing_of(real.results.cases[i], rounds), predicted.median});
    if (predicted.samples > 1) item.over_seeds = predicted;
    item.job = job_of_case(plan.cases[i], real.placement);
    sizes.push_back(std::abs(item.error()));
    contenders.push_back({&plan.cases[i], item.measured, item.predicted});
    if (real.results.cases[i].is_interpreted) {
      validation.warnings.push_back(
          fmt::format("{} could not be replayed from a recording, so its measured time includes "
                      "running the script.",
                      plan.cases[i].source.file));
    }
  }
  validation.median_error = quantile(sizes, 0.5);
  validation.max_error = quantile(sizes, 1);
  validation.ranking = ranking_of(contenders);
  return validation;
}

/// The case of `plan` that a comparison is of. A sentinel may come before them.
const Case& case_behind(const Comparison& item, const Validation& validation, const Plan& plan) {
  return plan
      .cases[plan.cases.size() - validation.cases.size() + (&item - validation.cases.data())];
}

void flag_fitted_cases(Validation& validation, const Plan& plan, const Machine& machine) {
  const FittedCases fitted(machine, validation.placement, plan.seed);
  for (Comparison& item : validation.cases)
    item.is_fitted = fitted.contains(case_behind(item, validation, plan));
}

std::vector<Comparison*> worst_cases(Validation& validation, double tolerated_error) {
  constexpr std::size_t most = 3;
  std::vector<Comparison*> worst;
  for (Comparison& item : validation.cases) {
    if (std::abs(item.error()) > tolerated_error) worst.push_back(&item);
  }
  std::ranges::stable_sort(worst, {},
                           [](const Comparison* item) { return -std::abs(item->error()); });
  worst.resize(std::min(worst.size(), most));
  return worst;
}

/// Reading the clock after every operation slows a run, so this takes a launch of its own.
void find_partings(Validation& validation, double tolerated_error, const Plan& plan, Rig& rig,
                   Rig& simulator) {
  const std::vector<Comparison*> worst = worst_cases(validation, tolerated_error);
  if (worst.empty()) return;
  Plan again = plan;
  again.cases.clear();
  for (const Comparison* item : worst) again.cases.push_back(case_behind(*item, validation, plan));
  again.sampling.rounds = 0;
  again.wants_returns = true;
  try {
    const Measurement real = rig.measure(again, {validation.placement});
    const Measurement simulated = simulator.measure(again, {real.placement});
    for (std::size_t i = 0; i < worst.size(); ++i) {
      Comparison& item = *worst[i];
      item.parting = first_parting(real.results.cases[i], simulated.results.cases[i],
                                   item.measured.median.scaled(std::abs(item.error())));
      if (item.parting) item.parting->file = again.cases[i].source.file;
    }
  } catch (const RealRunError& error) {
    validation.warnings.push_back(
        fmt::format("On a closer look at the worst cases, {}", error.what()));
  }
}

}  // namespace

double Comparison::error() const {
  return (predicted - measured.median).seconds() / std::max(measured.median, 1_ns).seconds();
}

std::optional<double> Validation::median_noise() const {
  std::vector<double> noises;
  for (const Comparison& item : cases) {
    if (is_noise_known(item.measured)) noises.push_back(item.measured.noise());
  }
  if (noises.empty()) return std::nullopt;
  return quantile(noises, 0.5);
}

Validation validate(const ValidationRequest& request) {
  Machine machine = load_machine(request.machine);
  Plan plan = plan_for(request, machine);
  std::vector<std::string> notes;
  const WantedPlacement wanted = wanted_placement(request, machine, plan.ranks, notes);
  // Only a real computer changes its speed.
  const bool has_sentinel = plan.ranks > 1 && request.rig == nullptr;
  if (has_sentinel) plan.cases.insert(plan.cases.begin(), sentinel_case());

  // Simulating first explains a wrong script or a deadlock, where real MPI would abort or hang.
  SimulatedRig simulator(machine);
  Measurement prediction = simulator.measure(plan, wanted);
  plan.has_threads = simulator.has_seen_threads();
  if (plan.has_threads && plan.injected_noise) {
    throw InputError({"--inject-noise"}, "it cannot interrupt a script's threads");
  }

  Launcher launcher = request.launcher;
  if (!launcher.timeout) launcher.timeout = patient_timeout(prediction, plan.sampling);
  if (launcher.hosts.empty()) launcher.hosts = machine.topology.graph.hosts;
  launcher.environment = exported_variables(machine);
  launcher.binding =
      binding_for(machine, std::max(plan.ranks, slots_used(wanted.placement)), plan.has_threads);
  plan.slots = slots_for(wanted.placement);
  // A mapping that orders the slots has chosen the cores too.
  if (!plan.slots.empty() && !launcher.binding) launcher.binding = CoreBinding();

  // A mode can outlast a launch, so the calibrated one is given some time to come back.
  const auto patience_ends =
      std::chrono::steady_clock::now() + std::chrono::nanoseconds(plan.sampling.budget / 1_ns) * 8;
  RealRig launched(launcher);
  Rig& rig = request.rig ? *request.rig : launched;
  Measurement real;
  int launches = 0;
  do {
    real = rig.measure(plan, wanted);
    ++launches;
    if (real.placement != prediction.placement)
      prediction = simulator.measure(plan, {real.placement});
  } while (has_sentinel && missed_calibrated_mode(machine, real, prediction) &&
           std::chrono::steady_clock::now() < patience_ends);

  Validation validation = compare(plan, has_sentinel, real, prediction);
  if (launches > 1) {
    validation.warnings.push_back(fmt::format(
        "These times are from launch {}. In the earlier ones an empty message never ran at its "
        "calibrated speed.",
        launches));
  }
  if (machine.collectives.switches.is_on()) {
    validation.warnings.emplace_back(
        "Where the switches reduce in the simulation, the real run calls the library's own "
        "collective. The times agree only if that uses the switches too.");
  }
  add_warnings(validation.warnings, notes);
  validation.machine = machine.name;
  if (request.rig == nullptr) flag_fitted_cases(validation, plan, machine);
  find_partings(validation, request.tolerated_error, plan, rig, simulator);
  return validation;
}

}  // namespace tryst
