#include "validate/fitting/rows/prediction.hpp"

#include <algorithm>

#include "machine/binding.hpp"
#include "machine/checks.hpp"
#include "mapping/mapping.hpp"
#include "sim/parallel.hpp"
#include "study/placing.hpp"
#include "study/simulate.hpp"
#include "validate/calibration/recorded.hpp"
#include "validate/held_out.hpp"
#include "validate/rigs/simulated_rig.hpp"

namespace tryst {
namespace {

CasePrediction predict_case(const MeasuredCase& measured, const Machine& machine,
                            std::uint64_t seed, int most_seeds) {
  const Placement placement = placement_of(measured);
  const auto topology = topology_of(machine, nodes_of(placement).back() + 1);
  check_room(machine, *topology, measured.ranks, measured.ranks_per_node);
  const Workload workload = load_case(measured.item);
  CaseResult result;
  const auto run = [&](int sample) {
    JobResult job =
        simulate(workload, machine, *topology, placement, {.job = {.seed = seed + sample}}).job;
    result.samples.push_back(
        {sample, observed_time(job, measured.is_mean_of_ranks) / measured.messages});
    return job;
  };
  const JobResult job = run(0);
  for (int sample = 1; sample < seeds_for(machine, job, most_seeds); ++sample) run(sample);
  return {timing_of(result), job.messages, job.warnings};
}

/// A library deals its NICs out to all the ranks of a launch, also to those that a case leaves
/// idle.
void keep_blocks_of_launch(Machine& machine, std::int32_t slots) {
  NicConfig& nic = machine.protocols.nic;
  if (nic.policy != NicPolicy::block || !nic.assignment.empty()) return;
  const std::int64_t nics =
      nic.in_use.empty() ? machine.topology.nics_per_node : std::ssize(nic.in_use);
  if (nics == 1) return;
  for (std::int32_t slot = 0; slot < slots; ++slot) {
    const auto block = static_cast<std::int32_t>(slot * nics / slots);
    nic.assignment.push_back(nic.in_use.empty() ? block : nic.in_use[block]);
  }
}

}  // namespace

Machine machine_for(const MeasuredCase& measured, Machine machine) {
  machine.node.cores =
      std::max<std::int64_t>(machine.node.cores, slots_used(placement_of(measured)));
  if (!measured.bind.empty()) machine.node.bind = measured.bind;
  if (measured.launched_per_node > 0) keep_blocks_of_launch(machine, measured.launched_per_node);
  return machine;
}

HeldOutCase job_of_measured(const MeasuredCase& measured) {
  HeldOutCase job = job_of_case(measured.item, placement_of(measured));
  if (measured.has_only_local_pairs) job.nodes = 1;
  job.bind = measured.bind;
  return job;
}

void place_cases(std::span<MeasuredCase> cases, const Machine& machine) {
  for (MeasuredCase& measured : cases) {
    if (measured.mapping.empty()) continue;
    PlacementNotes notes;
    const PlacementRequest request{.ranks = measured.ranks,
                                   .ranks_per_node = measured.ranks_per_node,
                                   .mapping = measured.mapping,
                                   .notes = &notes,
                                   .cores = cores_of(machine.node)};
    measured.placement = place_ranks(request, *topology_of(machine, request.nodes_needed()));
    if (measured.bind.empty() && !notes.cores.empty()) measured.bind = binding_with(notes.cores);
  }
}

std::vector<CasePrediction> predict(std::span<const MeasuredCase> cases, const Machine& machine,
                                    std::uint64_t seed, int most_seeds) {
  std::vector<CasePrediction> predictions(cases.size());
  for_each_in_parallel(cases.size(), [&](std::size_t i) {
    predictions[i] = located(cases[i].where, [&] {
      return predict_case(cases[i], machine_for(cases[i], machine), seed, most_seeds);
    });
  });
  return predictions;
}

double relative_error(const CasePrediction& prediction, const MeasuredCase& measured) {
  return prediction.timing.median.seconds() / measured.timing().median.seconds() - 1;
}

}  // namespace tryst
