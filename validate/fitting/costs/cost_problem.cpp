#include "validate/fitting/costs/cost_problem.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "machine/settings.hpp"

namespace tryst {
namespace {

/// Wide, so that a cost which another one hides at present is still seen.
constexpr double probing_factor = 1.25;
/// A row that takes more effort ignores the kinds of cost that move its time by less.
constexpr std::int64_t most_cheap_effort = 1000;
constexpr double least_effect_of_kind = 0.015;
constexpr double least_gain_from_cost = 3;

Posterior posterior_of(const std::vector<Representative>& sample,
                       const std::vector<JobCost*>& costs) {
  std::vector<Prior> priors(costs.size());
  std::ranges::transform(costs, priors.begin(), &JobCost::prior);
  std::vector<Target> targets;
  targets.reserve(sample.size());
  for (const auto& [row, weight] : sample)
    targets.push_back({row->measured->timing().median.seconds(), weight});
  return {priors, targets};
}

void assign_costs(Machine& machine, const std::vector<JobCost*>& costs,
                  const Posterior::Column& values) {
  const ParameterTable table = parameters_of(machine);
  for (std::size_t j = 0; j < costs.size(); ++j) {
    const Assignment assignment = costs[j]->unknown.with(values[j]);
    table.at(assignment.key).assign({assignment.value});
  }
}

/// Times or rates, within a node or between nodes.
constexpr std::size_t cost_kinds = 4;
std::size_t kind_of(const JobCost& cost) {
  return (cost.way == Way::within_node ? 0 : 2) + (cost.unknown.is_rate ? 1 : 0);
}

}  // namespace

CostProblem::CostProblem(std::vector<Representative> sample, std::vector<JobCost*> costs,
                         Trials& trials)
    : sample_(std::move(sample)),
      costs_(std::move(costs)),
      posterior_(posterior_of(sample_, costs_)),
      trials_(&trials) {}

std::vector<CostProblem::Column> CostProblem::times_of(const Machine& machine,
                                                       const std::vector<Column>& values,
                                                       const Column& start,
                                                       const Relevance& is_relevant) const {
  std::vector<Machine> machines(values.size(), machine);
  std::vector<Column> times(values.size(), start);
  std::vector<FitTrial> runs;
  std::vector<double*> places;
  for (std::size_t set = 0; set < values.size(); ++set) {
    assign_costs(machines[set], costs_, values[set]);
    for (std::size_t row = 0; row < sample_.size(); ++row) {
      if (!is_relevant(set, row)) continue;
      runs.push_back({sample_[row].row, &machines[set]});
      places.push_back(&times[set][row]);
    }
  }
  const Column seconds = trials_->seconds_of(runs);
  for (std::size_t i = 0; i < seconds.size(); ++i) *places[i] = seconds[i];
  return times;
}

bool CostProblem::may_change(std::size_t cost, std::size_t row) const {
  return costs_[cost]->way == Way::within_node || !sample_[row].row->measured->is_within_node();
}

CostProblem::Point CostProblem::point_on(const Machine& machine) const {
  Column values;
  for (const JobCost* cost : costs_) values.push_back(cost->unknown.guess);
  return point_on(machine, values);
}

CostProblem::Point CostProblem::point_on(const Machine& machine, const Column& values) const {
  const auto always = [](std::size_t /*set*/, std::size_t /*row*/) { return true; };
  return {values, times_of(machine, {values}, Column(sample_.size()), always).front()};
}

void CostProblem::adopt(const Point& point, Machine& machine) const {
  for (std::size_t j = 0; j < costs_.size(); ++j) costs_[j]->unknown.guess = point.values[j];
  assign_costs(machine, costs_, point.values);
}

/// A dear row mostly depends on one kind of cost, so it first tries each kind as a whole.
std::vector<CostProblem::Column> CostProblem::slopes_at(const Machine& machine,
                                                        const Point& point) const {
  const auto is_cheap = [&](std::size_t row) {
    return sample_[row].row->effort <= most_cheap_effort;
  };
  std::vector<Column> kinds(cost_kinds, point.values);
  std::vector<Column> probes(costs_.size(), point.values);
  std::vector<std::size_t> example(cost_kinds);
  for (std::size_t j = 0; j < costs_.size(); ++j) {
    kinds[kind_of(*costs_[j])][j] *= probing_factor;
    probes[j][j] *= probing_factor;
    example[kind_of(*costs_[j])] = j;
  }
  const std::vector<Column> by_kind =
      times_of(machine, kinds, point.times, [&](std::size_t kind, std::size_t row) {
        return !is_cheap(row) && may_change(example[kind], row);
      });
  std::vector<Column> slopes =
      times_of(machine, probes, point.times, [&](std::size_t j, std::size_t row) {
        const double effect = by_kind[kind_of(*costs_[j])][row] / point.times[row] - 1;
        return may_change(j, row) && (is_cheap(row) || effect > least_effect_of_kind);
      });
  for (std::size_t j = 0; j < slopes.size(); ++j) {
    for (std::size_t i = 0; i < point.times.size(); ++i)
      slopes[j][i] = (slopes[j][i] - point.times[i]) / (probes[j][j] - point.values[j]);
  }
  return slopes;
}

std::vector<CostProblem::Column> CostProblem::descend(const Machine& machine, Point& point,
                                                      int steps) const {
  return posterior_.descend(
      point, steps, [&](const Column& values) { return point_on(machine, values).times; },
      [&](const Point& at) { return slopes_at(machine, at); });
}

/// Several resources may explain the same rows, so the one that does so best goes first.
void CostProblem::look_for_bottlenecks(const Machine& machine, Point& point) const {
  const double scatter = posterior_.scatter_at(point);
  std::vector<std::size_t> changed;
  std::vector<Column> values;
  for (std::size_t j = 0; j < costs_.size(); ++j) {
    if (!costs_[j]->is_shared) continue;
    for (const double factor : {0.3, 2.0, 3.5, 8.0}) {
      changed.push_back(j);
      values.emplace_back(point.values)[j] *= factor;
    }
  }
  const std::vector<Column> times =
      times_of(machine, values, point.times,
               [&](std::size_t set, std::size_t row) { return may_change(changed[set], row); });
  std::multimap<double, std::size_t> by_loss;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double loss = posterior_.loss({values[i], times[i]}, scatter);
    if (loss < posterior_.loss(point, scatter)) by_loss.emplace(loss, i);
  }
  std::set<std::size_t> tried;
  for (const auto& [loss, i] : by_loss) {
    if (!tried.insert(changed[i]).second) continue;
    Column next = point.values;
    next[changed[i]] = values[i][changed[i]];
    const Point rival = point_on(machine, next);
    if (posterior_.loss(rival, scatter) < posterior_.loss(point, scatter)) point = rival;
  }
}

bool CostProblem::needs(const Machine& machine, Point& point, std::size_t cost) const {
  const double scatter = posterior_.scatter_at(point);
  Column values = point.values;
  values[cost] /= 1000;
  const Point without = point_on(machine, values);
  const double gain =
      posterior_.misfit(without.times, scatter) - posterior_.misfit(point.times, scatter);
  if (gain >= least_gain_from_cost) return true;
  if (costs_[cost]->is_optional) point = without;
  return false;
}

}  // namespace tryst
