#include <algorithm>
#include <optional>
#include <utility>

#include "api/own_algorithm.hpp"
#include "api/own_fabric.hpp"
#include "api/own_observer.hpp"
#include "api/own_program.hpp"
#include "api/own_protocol.hpp"
#include "api/own_routing.hpp"
#include "api/tryst.hpp"
#include "sim/error.hpp"
#include "study/scenario.hpp"
#include "study/summary.hpp"

namespace tryst {
namespace {

Scenario scenario_of(const api::Run& run) {
  ScenarioRequest request{.workload = run.workload,
                          .parameters = {run.parameters.begin(), run.parameters.end()},
                          .machine = {run.machine, {run.settings.begin(), run.settings.end()}},
                          .ranks = run.ranks,
                          .ranks_per_node = run.ranks_per_node,
                          .states_ranks_per_node = true,
                          .mapping = run.mapping,
                          .seed = run.seed};
  for (const auto& [name, value] : run.limits) set_limit(request.limits, name, value);
  if (run.topology) request.topology = std::make_shared<Topology>(make_own_fabric(run.topology));

  Scenario scenario =
      run.program ? prepare(request, [&] { return make_own_workload(run.workload, run.program); })
                  : prepare(request);
  if (run.routing) use_own_routing(run.routing, scenario.machine.network);
  if (run.protocol) scenario.machine.protocols.own_protocol = make_own_protocol(*run.protocol);
  for (const api::Algorithm& algorithm : run.algorithms) {
    scenario.machine.collectives.own.push_back(make_own_algorithm(algorithm));
  }
  return scenario;
}

api::Result result_of(JobResult job) {
  api::Result result{.time_s = job.time.seconds(),
                     .messages = job.messages,
                     .bytes = job.bytes.count(),
                     .hop_bytes = job.hop_bytes.count(),
                     .warnings = std::move(job.warnings)};
  for (const RankResult& rank : job.ranks) result.finish_s.push_back(rank.finish.seconds());
  const TimeByReason mean = mean_reasons(job.ranks);
  for (const Reason reason : all_reasons) {
    result.reasons.emplace(name_of(reason), mean[reason].seconds());
  }
  return result;
}

}  // namespace

api::Result api::simulate(const Run& run) try {
  RunOptions options;
  options.job.parallelism.threads = std::max(run.threads, 1);
  std::optional<OwnObserver> observer;
  if (run.observer) options.job.observer = &observer.emplace(*run.observer);
  return result_of(tryst::simulate(scenario_of(run), options).job);
} catch (const InputError& error) {
  throw BadInput(error.what());
} catch (const DeadlockError& error) {
  throw Deadlock(error.what());
}

}  // namespace tryst
