#include "validate/fitting/rows/trials.hpp"

#include <algorithm>
#include <numeric>

#include "machine/checks.hpp"
#include "sim/parallel.hpp"
#include "validate/fitting/rows/prediction.hpp"

namespace tryst {

void Trials::prepare(const FitTrial& trial) {
  const MeasuredCase& measured = *trial.row->measured;
  if (!cases_.contains(&measured))
    cases_.try_emplace(&measured, measured.item, placement_of(measured), measured.is_mean_of_ranks);
  const NodeId nodes = cases_.at(&measured).nodes();
  auto& topology = topologies_[{nodes, trial.machine->topology.nics_per_node}];
  if (!topology) topology = topology_of(*trial.machine, nodes);
  effort_ += trial.row->effort;
}

double Trials::run(const FitTrial& trial) const try {
  const MeasuredCase& measured = *trial.row->measured;
  const RecordedCase& recorded = cases_.at(&measured);
  const Topology& topology =
      *topologies_.at({recorded.nodes(), trial.machine->topology.nics_per_node});
  const Time time = recorded.time_on(machine_for(measured, *trial.machine), topology);
  return std::max(time / measured.messages, 1_ns).seconds();
} catch (const DeadlockError&) {
  return 1000 * trial.row->measured->timing().median.seconds();
}

std::vector<double> Trials::seconds_of(std::span<const FitTrial> trials) {
  for (const FitTrial& trial : trials) located(trial.row->measured->where, [&] { prepare(trial); });
  // The longest go first, so that no core is left with one at the end.
  std::vector<std::size_t> order(trials.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::size_t i) { return trials[i].row->effort; });
  std::vector<double> seconds(trials.size());
  for_each_in_parallel(order.size(), [&](std::size_t next) {
    const FitTrial& trial = trials[order[next]];
    seconds[order[next]] = located(trial.row->measured->where, [&] { return run(trial); });
  });
  return seconds;
}

}  // namespace tryst
