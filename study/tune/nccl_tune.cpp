#include "study/tune/nccl_tune.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "collectives/nccl/kernel_planner.hpp"
#include "machine/gpu_layout.hpp"
#include "sim/parallel.hpp"

namespace tryst {
namespace {

/// Many settings come to the same kernels, which the planner tells without a run.
NcclTrial unrun_trial(const NcclSetting& setting, const Machine& machine,
                      std::span<const Locality> localities, const NcclCase& tuned) {
  const GpuNode gpus = gpus_of(machine);
  nccl::KernelPlanner planner(gpus, machine.protocols.nccl.settings, localities);
  planner.plan({.kind = tuned.kind, .size = tuned.size}, Communicator(tuned.ranks), 0);
  const std::vector<AlgorithmChoice> choices = planner.choices();
  if (choices.empty()) return {setting, "nothing"};
  // A group of sends takes as many as each peer needs, up to the setting's.
  const int channels = choices.front().radix > 0 ? choices.front().radix : setting.channels;
  return {setting, choices.front().algorithm, channels};
}

/// Fills the case in, and returns its time with each setting.
std::vector<Time> try_settings(NcclCase& tuned, Scenario scenario,
                               const std::vector<NcclSetting>& settings, const Budget& budget,
                               std::set<std::string>& warnings) {
  PatternParameters& parameters = scenario.request.parameters;
  if (tuned.kind != CollectiveKind::barrier) parameters["size"] = to_exact_string(tuned.size);
  scenario.workload = load_pattern(find_builtin_pattern(name_of(tuned.kind))->source(), parameters);
  const RunOptions options{.on_progress = [&](const RunProgress&) { budget.check(); }};
  budget.check();
  const JobResult as_given = simulate(scenario, options).job;
  warnings.insert(as_given.warnings.begin(), as_given.warnings.end());

  const std::vector<Locality> localities = localities_of(scenario.placement, scenario.machine);
  std::vector<Scenario> runs;
  std::vector<std::size_t> trial_of_setting;
  for (const NcclSetting& setting : settings) {
    Scenario run = scenario;
    apply_environment(run.machine, setting.variables());
    const NcclTrial trial = unrun_trial(setting, run.machine, localities, tuned);
    const auto same = std::ranges::find_if(tuned.trials, [&](const NcclTrial& other) {
      return other.method == trial.method && other.channels == trial.channels;
    });
    trial_of_setting.push_back(same - tuned.trials.begin());
    if (same != tuned.trials.end()) continue;
    tuned.trials.push_back(trial);
    runs.push_back(std::move(run));
  }
  for_each_in_parallel(runs.size(), [&](std::size_t i) {
    tuned.trials[i].time = i == 0 ? as_given.time : simulate(runs[i], options).job.time;
  });

  std::vector<Time> times;
  times.reserve(settings.size());
  for (const std::size_t trial : trial_of_setting) times.push_back(tuned.trials[trial].time);
  tuned.standard = tuned.trials.front();
  std::ranges::stable_sort(tuned.trials, {}, &NcclTrial::time);
  return times;
}

/// `times` is by case and setting. A later setting, which says more, must gain a percent.
void choose_one_setting(NcclTuning& tuning, const std::vector<NcclSetting>& settings,
                        const std::vector<std::vector<Time>>& times) {
  for (std::size_t setting = 1; setting < settings.size(); ++setting) {
    double logarithms = 0;
    double least = HUGE_VAL;
    for (std::size_t i = 0; i < times.size(); ++i) {
      const double speedup = tuning.cases[i].speedup_of({.time = times[i][setting]});
      logarithms += std::log(speedup);
      least = std::min(least, speedup);
    }
    const double mean = std::exp(logarithms / static_cast<double>(times.size()));
    if (mean < 1.01 * tuning.mean_speedup) continue;
    tuning.best = settings[setting];
    tuning.mean_speedup = mean;
    tuning.least_speedup = least;
  }
  tuning.variables = tuning.best.variables();
}

std::set<CollectiveKind> nccl_collectives_in(const TuneRequest& request) {
  if (request.library) throw InputError({"--mpi"}, "with -p library=nccl, NCCL is what is tuned");
  if (!request.journal.empty()) throw InputError({"--journal"}, "a tuning of NCCL keeps none");
  for (const int channels : request.radices) {
    if (channels >= 1 && channels <= nccl::most_channels) continue;
    throw InputError({"--radices"}, fmt::format("NCCL has 1 to {} channels", nccl::most_channels));
  }
  std::set<CollectiveKind> kinds;
  for (const std::string& name : request.collectives) {
    const CollectiveKind kind = coll::find_collective(name);
    if (!nccl_can_run({.kind = kind})) throw InputError(fmt::format("NCCL has no {}", name));
    kinds.insert(kind);
  }
  return kinds;
}

}  // namespace

NcclTuning tune_nccl(const TuneRequest& request) {
  const std::set<CollectiveKind> kinds = nccl_collectives_in(request);
  const std::vector<Scenario> scenarios = scenarios_to_tune(request, *kinds.begin());
  const Machine& machine = scenarios.front().machine;
  const std::vector<NcclSetting> settings =
      nccl_settings(machine, kinds.contains(CollectiveKind::allreduce), request.radices);

  NcclTuning tuning{.machine = machine.name};
  std::vector<std::vector<Time>> times;
  std::vector<Trust> trusts;
  for (const CollectiveKind kind : kinds) {
    for (const Scenario& scenario : scenarios) {
      for (const Bytes size : sizes_to_tune(request, kind)) try {
          NcclCase tuned{kind, static_cast<Rank>(scenario.placement.size()), size};
          times.push_back(try_settings(tuned, scenario, settings, request.budget, tuning.warnings));
          tuning.cases.push_back(std::move(tuned));
          trusts.push_back(trust_in_collective(scenario, kind, DataPath::nccl));
        } catch (const BudgetSpent&) {
          ++tuning.untried;
        }
    }
  }
  if (times.empty()) throw InputError({"--budget"}, "it ended before the first case did");
  choose_one_setting(tuning, settings, times);
  tuning.trust = least_trust(trusts, "case");
  return tuning;
}

}  // namespace tryst
