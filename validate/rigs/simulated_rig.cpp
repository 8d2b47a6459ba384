#include "validate/rigs/simulated_rig.hpp"

#include <algorithm>
#include <atomic>

#include "machine/binding.hpp"
#include "machine/checks.hpp"
#include "study/simulate.hpp"
#include "workload/watched.hpp"

namespace tryst {
namespace {

bool starts_threads(const Operation& operation) {
  return std::holds_alternative<op::Fork>(operation.call);
}

/// The script draws the same numbers as on real MPI, whatever the machine draws.
Workload with_seed(Workload workload, std::uint64_t seed) {
  workload.start = [start = workload.start, seed](RunContext context) {
    context.seed = seed;
    return start(context);
  };
  return workload;
}

int middle_round(std::vector<Sample> samples) {
  std::ranges::stable_sort(samples, {}, &Sample::time);
  return samples[samples.size() / 2].round;
}

JobOptions logging_returns(CaseResult& result, Rank ranks) {
  result.returns.resize(ranks);
  return {.on_return = [&result, ranks](Rank rank, const Operation& operation, Time time) {
    std::vector<Return>& returns = result.returns[rank];
    if (returns.size() < most_returns(ranks)) returns.push_back({operation.line, time});
  }};
}

void refuse_unrunnable(const Batch& batch, const std::string& file) {
  for (const Operation& operation : batch.operations) {
    if (const auto* call = std::get_if<op::Recovery>(&operation.call)) {
      located({file, operation.line}, [&] { refuse_for_real_mpi(*call); });
    }
    if (path_of(operation) != DataPath::host) {
      throw InputError({file, operation.line},
                       "the runner has no GPU buffers. Measure them with OSU or nccl-tests, and "
                       "give their output to --from");
    }
  }
}

}  // namespace

Measurement SimulatedRig::measure(const Plan& plan, const WantedPlacement& wanted) {
  refuse_failures(machine_, "a real run");
  const Placement& placement = wanted.placement;
  Machine machine = machine_;
  if (slots_used(placement) > machine.node.cores) forget_node(machine);
  const auto topology = topology_of(machine, nodes_of(placement).back() + 1);

  Measurement measurement{.results = {.library = "the simulator"}, .placement = placement};
  for (const Seat seat : placement) {
    measurement.results.sites.push_back({.host = topology->node_name(seat.node), .cores = 0});
  }
  const auto run = [&](const Workload& workload, int sample, JobOptions options) {
    options.seed = plan.seed + sample;
    return simulate(with_seed(workload, plan.seed), machine, *topology, placement, {options}).job;
  };
  for (const Case& item : plan.cases) {
    std::vector<MatchLog> logs(item.wants_matches ? plan.ranks : 0);
    std::atomic<bool> has_threads = false;
    const Workload workload =
        watched(load_case(item), plan.ranks, [&](Rank rank, const Batch& batch) {
          refuse_unrunnable(batch, item.source.file);
          if (std::ranges::any_of(batch.operations, starts_threads)) has_threads = true;
          if (item.wants_matches) logs[rank].read(batch);
        });
    const JobResult job = run(workload, 0, {});
    has_seen_threads_ |= has_threads;
    add_warnings(measurement.warnings, job.warnings);

    CaseResult& result = measurement.results.cases.emplace_back();
    for (const MatchLog& log : logs) result.matches.push_back(log.matches());
    result.samples.push_back({.time = job.time});
    const Workload plain = load_case(item);
    for (int sample = 1; sample < seeds_for(machine, job, seeds_); ++sample) {
      result.samples.push_back({sample, run(plain, sample, {}).time});
    }
    if (plan.wants_returns)
      run(plain, middle_round(result.samples), logging_returns(result, plan.ranks));
  }
  return measurement;
}

int seeds_for(const Machine& machine, const JobResult& job, int most) {
  constexpr std::int64_t affordable_messages = 2'000'000;
  if (machine.protocols.mpi.wakeup_jitter == Time() &&
      machine.protocols.noise.kind == NoiseKind::none)
    return 1;
  const std::int64_t affordable =
      std::max<std::int64_t>(5, affordable_messages / (job.messages + 1));
  return static_cast<int>(std::min<std::int64_t>(most, affordable));
}

}  // namespace tryst
