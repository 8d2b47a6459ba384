#include "validate/measurements/prediction.hpp"

#include "sim/parallel.hpp"
#include "study/machine/checks.hpp"
#include "study/simulate.hpp"
#include "validate/calibration/machine_fit.hpp"

namespace tryst {
namespace {

CasePrediction predict_case(const MeasuredCase& measured, Machine machine, std::uint64_t seed) {
  if (measured.ranks_per_node > machine.node.cores) machine.node = {};
  const Placement placement = placement_of(measured);
  const auto topology = topology_of(machine, nodes_of(placement).back() + 1);
  check_room(machine, *topology, measured.ranks, measured.ranks_per_node);
  const JobResult job =
      simulate(load_case(measured.item), machine, *topology, placement, {.job = {.seed = seed}})
          .job;
  return {observed_time(job, measured.is_mean_of_ranks) / measured.messages, job.messages,
          job.warnings};
}

}  // namespace

Placement placement_of(const MeasuredCase& measured) {
  Placement placement = measured.placement;
  for (Rank rank = static_cast<Rank>(placement.size()); rank < measured.ranks; ++rank)
    placement.push_back({rank / measured.ranks_per_node, rank % measured.ranks_per_node});
  return placement;
}

std::vector<CasePrediction> predict(std::span<const MeasuredCase> cases, const Machine& machine,
                                    std::uint64_t seed) {
  std::vector<CasePrediction> predictions(cases.size());
  for_each_in_parallel(cases.size(), [&](std::size_t i) {
    predictions[i] = located(cases[i].where, [&] { return predict_case(cases[i], machine, seed); });
  });
  return predictions;
}

double relative_error(const CasePrediction& prediction, const MeasuredCase& measured) {
  return prediction.time.seconds() / measured.timing().median.seconds() - 1;
}

}  // namespace tryst
