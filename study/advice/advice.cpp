#include "study/advice/advice.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <mutex>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "machine/stack.hpp"
#include "sim/parallel.hpp"
#include "study/advice/rewritten.hpp"
#include "study/summary.hpp"

namespace tryst {
namespace {

using ProgressText = std::function<void(const std::string&)>;

/// Gains are against the algorithms that the library would choose, also where it is only assumed.
Scenario prepare_with_library(ScenarioRequest request, std::vector<std::string>& warnings) {
  const Machine machine = load_machine(request.machine);
  if (is_open_mpi(stack_of(machine)) && machine.collectives.selection != "openmpi" &&
      machine.provenance_of("collectives.selection").origin == Origin::by_default) {
    request.machine.settings.emplace_back("collectives.selection", "openmpi");
    warnings.emplace_back(
        "Collectives follow Open MPI's defaults here; for the same time from `tryst run`, add "
        "--set collectives.selection=openmpi.");
  }
  return prepare(request);
}

Baseline baseline_of(const Scenario& scenario, const Budget& budget,
                     const ProgressText& on_progress) {
  Baseline baseline{.scenario = scenario, .stack = stack_of(scenario.machine), .budget = budget};
  RunOptions options{.on_progress = [&](const RunProgress&) {
    if (budget.is_spent()) throw InputError({"--budget"}, "it ended before the first run did");
    on_progress("running as given");
  }};
  options.job.on_payload = [&](Rank source, Rank destination, Bytes bytes) {
    const bool is_local = scenario.placement[source].node == scenario.placement[destination].node;
    const auto size = std::bit_ceil<std::uint64_t>(std::min(bytes, 1_GiB).count());
    auto& sizes = is_local ? baseline.sizes_within_nodes : baseline.sizes_between_nodes;
    ++sizes[Bytes(static_cast<std::int64_t>(size))];
  };
  Scenario watched = scenario;
  watched.workload = rewritten(scenario.workload, [&](const Operation& operation) {
    baseline.paths.insert(path_of(operation));
    const auto* collective = std::get_if<op::Collective>(&operation.call);
    if (!collective || collective->call->path == DataPath::nccl) return;
    const CollectiveCall& call = *collective->call;
    if (call.algorithm.empty() || call.algorithm == library_algorithm) return;
    baseline.named_collectives.insert(call.kind);
  });
  baseline.result = simulate(watched, options);
  return baseline;
}

RunOptions within(const Budget& budget) {
  return {.on_progress = [budget](const RunProgress&) { budget.check(); }};
}

Time time_with_next_seed(Scenario& scenario, const RunOptions& options) {
  // A short run ends before it reports any progress.
  options.on_progress({});
  return located({fmt::format("with --seed {}", ++scenario.request.seed)},
                 [&] { return simulate(scenario, options).job.time; });
}

/// Where another seed changes the time by much, one run could make luck look like a gain. The
/// error of a mean falls with the root of the number of runs.
std::int64_t seeds_needed(const Baseline& baseline, double least_gain) {
  constexpr double most = 8;
  Scenario other = baseline.scenario;
  const auto [less, more] =
      std::minmax({time_with_next_seed(other, within(baseline.budget)), baseline.result.job.time});
  if (more <= less.scaled(1 + least_gain / 2)) return 1;
  const double excess = (more - less).seconds() / (less.seconds() * least_gain / 2);
  return static_cast<std::int64_t>(std::min(std::ceil(excess * excess), most));
}

Remedies remedies_for(const Baseline& baseline, const std::vector<Topic>& skipped) {
  Remedies remedies;
  const auto is_skipped = [&](Topic topic) { return std::ranges::count(skipped, topic) > 0; };
  for (const auto offer :
       {offer_offload, offer_progress_thread, offer_eager_limits, offer_long_protocol,
        offer_algorithms, offer_gpu_transfers, offer_nccl_methods, offer_outlook}) {
    offer(baseline, remedies);
  }
  // Only these take time to find.
  if (!is_skipped(Topic::mapping)) offer_mappings(baseline, remedies);
  std::erase_if(remedies.offered, [&](const Remedy& remedy) { return is_skipped(remedy.topic); });
  std::erase_if(remedies.lacking, [&](const auto& lack) { return is_skipped(lack.topic); });
  return remedies;
}

class RemedyTrials {
 public:
  RemedyTrials(const Baseline& baseline, std::int64_t seeds)
      : scenario_(baseline.scenario),
        budget_(baseline.budget),
        seeds_(seeds),
        outside_region_(baseline.result.job.region
                            ? baseline.result.job.region->run_time - baseline.result.job.time
                            : Time()),
        before_(effect_of(scenario_, baseline.result, within(budget_))) {}

  std::int64_t seeds() const { return seeds_; }
  const Effect& before() const { return before_; }

  /// On top of `earlier`. Nothing if the budget ends.
  std::optional<TriedRemedy> attempt(const Remedy& remedy,
                                     const std::vector<const Remedy*>& earlier = {}) const {
    // Some algorithms take very long to simulate, and for nothing once they have lost.
    const Time limit = (outside_region_ + before_.time) * 2;
    const RunOptions options{.on_progress = [&](const RunProgress& progress) {
      budget_.check();
      if (remedy.topic == Topic::algorithm && progress.simulated > limit) throw Hopeless();
    }};
    try {
      budget_.check();
      Scenario scenario = scenario_;
      for (const Remedy* other : earlier) other->apply(scenario);
      remedy.apply(scenario);
      return TriedRemedy{remedy, effect_of(scenario, simulate(scenario, options), options)};
    } catch (const BudgetSpent&) {
      return std::nullopt;
    } catch (const Hopeless&) {
      return TriedRemedy{remedy, std::nullopt, "takes over twice as long"};
    } catch (const DeadlockError&) {
      return TriedRemedy{remedy, std::nullopt, "deadlocks"};
    } catch (const InputError& error) {
      return TriedRemedy{remedy, std::nullopt, fmt::format("fails: {}", error.what())};
    }
  }

  /// `remedy` is null for the workload as given.
  Entrant entrant_of(const Remedy* remedy, const Effect& effect) const {
    const std::int64_t size = effect.messages + std::ssize(scenario_.placement);
    return {effect.time, size * seeds_, [this, remedy](const SettingTexts& settings) {
              budget_.check();
              Scenario scenario = scenario_;
              add_settings(scenario, settings);
              if (remedy) remedy->apply(scenario);
              const RunOptions options = within(budget_);
              return effect_of(scenario, simulate(scenario, options), options).time;
            }};
  }

 private:
  struct Hopeless : std::exception {};

  Effect effect_of(Scenario scenario, const RunResult& first, const RunOptions& options) const {
    const JobResult& job = first.job;
    Time sum = job.time;
    for (std::int64_t i = 1; i < seeds_; ++i) sum += time_with_next_seed(scenario, options);
    return {sum / seeds_, mean_reasons(job.ranks), job.messages,
            job.bytes,    job.hop_bytes,           job.offload};
  }

  const Scenario& scenario_;
  Budget budget_;
  std::int64_t seeds_;
  Time outside_region_;
  Effect before_;
};

RemedyTrials remedy_trials_for(const Baseline& baseline, const AdviceRequest& request) try {
  return {baseline, request.seeds ? *request.seeds : seeds_needed(baseline, request.least_gain)};
} catch (const BudgetSpent&) {
  return {baseline, 1};
}

/// In the order offered. What the budget leaves goes to `remedies.untried`.
std::vector<TriedRemedy> try_all(const RemedyTrials& trials, Remedies& remedies,
                                 const ProgressText& on_progress) {
  std::vector<std::optional<TriedRemedy>> outcomes;
  std::mutex lock;
  std::size_t done = 0;
  const auto try_new_offers = [&] {
    const std::size_t first = outcomes.size();
    outcomes.resize(remedies.offered.size());
    for_each_in_parallel(outcomes.size() - first, [&](std::size_t i) {
      outcomes[first + i] = trials.attempt(remedies.offered[first + i]);
      const std::scoped_lock held(lock);
      on_progress(fmt::format("{} of {} changes tried", ++done, outcomes.size()));
    });
  };
  try_new_offers();
  if (remedies.search) {
    on_progress("searching for mappings");
    remedies.search(remedies);
    try_new_offers();
  }

  std::vector<TriedRemedy> tried;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    if (outcomes[i]) {
      tried.push_back(std::move(*outcomes[i]));
    } else {
      remedies.untried.push_back(remedies.offered[i]);
    }
  }
  std::ranges::stable_sort(remedies.untried, {}, &Remedy::topic);
  return tried;
}

Time time_with(const TriedRemedy& tried) { return tried.effect ? tried.effect->time : Time::max(); }

/// Among equal times the one offered first wins, which is the simpler.
void rank_remedies(std::vector<TriedRemedy> all, Advice& advice) {
  const auto ranked = std::ranges::stable_partition(
      all, [](const TriedRemedy& tried) { return tried.remedy.topic >= Topic::polling; });
  advice.outlook.assign(all.begin(), ranked.begin());
  std::ranges::stable_sort(ranked, {}, time_with);
  std::set<std::pair<Topic, std::string>> seen;
  for (const TriedRemedy& tried : ranked) {
    if (!seen.emplace(tried.remedy.topic, tried.remedy.subject).second) continue;
    const double gain = advice.gain(time_with(tried));
    (gain > 0 && gain >= advice.least_gain ? advice.suggestions : advice.fruitless)
        .push_back(tried);
  }
}

void combine_suggestions(const RemedyTrials& trials, Advice& advice) {
  std::vector<const Remedy*> kept;
  advice.combined_time = advice.before.time;
  for (std::size_t i = 0; i < advice.suggestions.size(); ++i) {
    const TriedRemedy& alone = advice.suggestions[i];
    const auto added = i == 0 ? std::optional(alone) : trials.attempt(alone.remedy, kept);
    if (!added) {
      advice.uncombined.push_back(i);
      continue;
    }
    const Time time = time_with(*added);
    if (i > 0 && time >= advice.combined_time.scaled(1 - advice.least_gain)) continue;
    kept.push_back(&alone.remedy);
    advice.combined.push_back(i);
    advice.combined_time = time;
  }
}

Sensitivity sensitivity_of(const Advice& advice, const RemedyTrials& trials,
                           const std::set<DataPath>& paths) {
  // Some 10 s of one core.
  constexpr std::int64_t most_messages = 2'000'000;
  Contest contest{.entrants = {trials.entrant_of(nullptr, advice.before)},
                  .has_first_won = advice.suggestions.empty(),
                  .needed = 1 + std::max<std::size_t>(advice.suggestions.size(), 1)};
  for (const TriedRemedy* tried : advice.contenders())
    contest.entrants.push_back(trials.entrant_of(&tried->remedy, *tried->effect));
  const Scenario& scenario = advice.scenario;
  MessageWays ways = ways_open_to(scenario.placement);
  ways.by_nccl = paths.contains(DataPath::nccl);
  ways.on_gpus = ways.by_nccl || paths.contains(DataPath::gpu);
  return vary_assumptions(scenario.machine, ways, {&contest, 1}, most_messages);
}

}  // namespace

std::vector<const TriedRemedy*> Advice::contenders() const {
  std::vector<const TriedRemedy*> finished;
  for (const auto* list : {&suggestions, &fruitless}) {
    for (const TriedRemedy& tried : *list) {
      if (tried.effect) finished.push_back(&tried);
    }
  }
  return finished;
}

double Advice::gain(Time after) const {
  return before.time == Time() ? 0 : 1 - after.seconds() / before.time.seconds();
}

Advice advise(const AdviceRequest& request, const ProgressText& on_progress) {
  constexpr std::int64_t most_seeds = 1000;
  if (request.seeds.value_or(1) < 1 || request.seeds > most_seeds) {
    throw InputError({"--seeds"}, fmt::format("it must be from 1 to {}", most_seeds));
  }
  Advice advice{.least_gain = request.least_gain};
  advice.scenario = prepare_with_library(request.scenario, advice.warnings);
  Baseline baseline = baseline_of(advice.scenario, request.budget, on_progress);
  baseline.assumed = request.assumed;
  if (baseline.result.algorithms.empty()) advice.warnings.clear();
  std::ranges::copy(baseline.result.job.warnings, back_inserter(advice.warnings));
  advice.stack = baseline.stack;
  advice.trust = trust_in(advice.scenario, baseline.result);

  const RemedyTrials trials = remedy_trials_for(baseline, request);
  advice.seeds = trials.seeds();
  advice.before = trials.before();
  on_progress("looking for remedies");
  Remedies remedies = remedies_for(baseline, request.skipped);
  rank_remedies(try_all(trials, remedies, on_progress), advice);
  advice.lacking = remedies.lacking;
  advice.untried = remedies.untried;
  on_progress("combining the suggestions");
  combine_suggestions(trials, advice);
  on_progress("varying the assumed values");
  advice.sensitivity = sensitivity_of(advice, trials, baseline.paths);
  return advice;
}

}  // namespace tryst
