#include "validate/fitting/job_fit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <map>
#include <memory>
#include <fmt/core.h>
#include <set>

#include "machine/machine_file.hpp"
#include "machine/settings.hpp"
#include "validate/calibration/uncertainty.hpp"
#include "validate/fitting/candidates.hpp"
#include "validate/fitting/sampling.hpp"
#include "validate/fitting/selection_fit.hpp"
#include "validate/fitting/trials.hpp"

namespace tryst {
namespace {

using Column = Posterior::Column;

constexpr std::int64_t most_fitted_effort = 450'000;
constexpr std::int64_t pair_effort = 20'000;
constexpr int pair_steps = 3;
/// Another reading of the rows, or another version of the library, must gain as much as several
/// rows that were far off, and are then right.
constexpr double least_gain_from_rival = 10;

/// A limit or a cost that gains less is not shown by the rows.
constexpr double least_gain_from_cost = 3;
/// Larger jobs cost much to try every algorithm on, and serve better as checks.
constexpr Rank most_fitted_ranks = 2048;

/// Each step simulates the sample once for each cost, so the early rounds take small ones.
struct FitRound {
  SamplingLimits selection;
  std::int64_t sample_effort = 0;
  int steps = 0;
};
/// The first keeps the library's usual algorithms. Were they chosen while the costs are still far
/// off, a slow algorithm would stand in for a slow link.
constexpr std::array fit_rounds{FitRound{{}, 80'000, 3},
                                FitRound{{1'000'000, 150'000, 2}, 100'000, 2},
                                FitRound{{2'000'000, 150'000, 2}, 150'000, 2},
                                FitRound{{4'000'000, most_fitted_effort, 2}, 300'000, 2}};
/// The last round is repeated while the algorithms change, if all so far have cost less than this.
constexpr std::int64_t most_effort_to_repeat = 40'000'000;
constexpr std::size_t most_rounds = 7;

/// Of each collective's largest job, where there is a smaller one too, every third size is kept
/// back.
void choose_fitted_rows(std::span<Row> rows) {
  std::map<std::string, std::set<Rank>> jobs;
  for (const Row& row : rows) {
    if (row.effort <= most_fitted_effort) jobs[row.pattern()].insert(row.measured->ranks);
  }
  for (auto& [pattern, sizes] : jobs) {
    while (sizes.size() > 2 && *sizes.rbegin() > most_fitted_ranks) sizes.erase(*sizes.rbegin());
  }
  for (const std::span<Row> series : series_of(rows)) {
    const std::set<Rank>& sizes = jobs[series.front().pattern()];
    const Rank ranks = series.front().measured->ranks;
    if (!sizes.contains(ranks)) continue;
    const bool keeps_some_back = sizes.size() > 1 && ranks == *sizes.rbegin();
    for (std::size_t i = 0; i < series.size(); ++i) {
      const bool is_kept_back = keeps_some_back && i % 3 == 1 && i + 1 < series.size();
      series[i].is_fitted = series[i].effort <= most_fitted_effort && !is_kept_back;
      // Nothing about a lone pair is unknown.
      series[i].weight = ranks == 2 ? 1.5 : std::max(1.5 * std::sqrt(1.0 * ranks / *sizes.rbegin()), 0.75);
    }
  }
  if (std::ranges::none_of(rows, &Row::is_fitted))
    std::ranges::min_element(rows, {}, &Row::effort)->is_fitted = true;
}

struct RowSample {
  std::vector<const Row*> rows;
  std::vector<Target> targets;
};

/// A row also stands for those of its series that were not taken.
RowSample sample_of(const std::vector<std::span<Row>>& all, const SamplingLimits& limits) {
  const auto taken = spread_sample(efforts_of(all), limits);
  RowSample sample;
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (const std::size_t member : taken[i]) {
      const Row& row = all[i][member];
      const double share =
          static_cast<double>(all[i].size()) / static_cast<double>(taken[i].size());
      sample.rows.push_back(&row);
      sample.targets.push_back({row.measured->timing().median.seconds(),
                                row.weight * std::min(share, 4.0)});
    }
  }
  return sample;
}

/// The fit of some of the costs to one sample.
struct Problem {
  RowSample sample;
  std::vector<JobCost*> costs;

  Posterior posterior() const {
    std::vector<Prior> priors(costs.size());
    std::ranges::transform(costs, priors.begin(), &JobCost::prior);
    return {priors, sample.targets};
  }
};

class JobFitter {
 public:
  /// `table` is the library's, where `base` leaves its version open.
  JobFitter(const Machine& base, std::vector<Row> rows, std::string_view table)
      : base_(base),
        machine_(base),
        rows_(std::move(rows)),
        costs_(job_costs(base, rows_)),
        choices_(job_choices(base, rows_)),
        common_(whole_problem(fit_rounds[2].sample_effort, 0)) {
    machine_.collectives.selection = table;
    update_efforts(rows_, machine_);
    // Nobody hears the runs' warnings, and those about where values came from take time.
    machine_.provenance.clear();
    for (JobCost& cost : costs_) {
      cost.unknown.guess = cost.prior.value;
      set(machine_, cost.unknown.with(cost.prior.value));
    }
    for (const JobChoice& choice : choices_) set(machine_, {choice.key, choice.value});
  }

  /// The pairs and the first round.
  void begin() {
    for (const Way way : {Way::within_node, Way::between_nodes}) fit_pairs(way);
    fit_round(0);
    first_point_ = point_of(common_);
  }

  /// How much better than `other` it has begun, on the same sample of the same rows.
  double gain_over(const JobFitter& other) const {
    const Posterior posterior = common_.posterior();
    // Neither fit is finished, so small errors tell nothing yet.
    const double scatter = std::max(
        std::min(posterior.scatter_at(first_point_), posterior.scatter_at(other.first_point_)), 0.2);
    return posterior.loss(other.first_point_, scatter) - posterior.loss(first_point_, scatter);
  }

  JobFit finish() {
    for (std::size_t turn = 1;; ++turn) {
      const std::string earlier = machine_.collectives.selection;
      const Round last = fit_round(turn);
      if (turn + 1 < fit_rounds.size()) continue;
      if (machine_.collectives.selection == earlier || turn + 1 == most_rounds ||
          trials_.effort() > most_effort_to_repeat)
        return results(last);
    }
  }

 private:
  struct Round {
    Problem problem;
    Posterior::Point point;
    std::vector<Column> slopes;
  };

  Round fit_round(std::size_t turn) {
    const FitRound& round = fit_rounds[std::min(turn, fit_rounds.size() - 1)];
    choose_algorithms(round.selection);
    const Problem problem = whole_problem(round.sample_effort, turn + 1);
    Posterior::Point point = point_of(problem);
    for (JobChoice& choice : choices_)
      improve(choice, neighbours_of(choice), problem, point, choice.is_masked && turn == 1 ? 1 : 0);
    if (turn + 1 < fit_rounds.size()) look_for_bottlenecks(problem, point);
    const std::vector<Column> slopes = descend(problem, machine_, point, round.steps);
    adopt(problem, point);
    if (getenv("DBG")) {
      fmt::print(stderr, "turn {} effort {}M rows {} scatter {:.3f}\n", turn, trials_.effort() / 1000000, problem.sample.rows.size(), problem.posterior().scatter_at(point));
      for (auto& c : costs_) fmt::print(stderr, "{}={} ", c.unknown.key.substr(c.unknown.key.find('.') + 1), c.unknown.with_rounded(c.unknown.guess).value);
      for (auto& c : choices_) fmt::print(stderr, "{}={} ", c.key, c.value);
      fmt::print(stderr, "\n{}\n", machine_.collectives.selection);
    }
    return {problem, point, slopes};
  }

  static void set(Machine& machine, const Assignment& assignment) {
    parameters_of(machine).at(assignment.key).assign({assignment.value});
  }

  std::vector<Column> times_of(const Problem& problem, const Machine& machine,
                               const std::vector<Column>& values) {
    std::vector<Machine> machines(values.size(), machine);
    std::vector<FitTrial> runs;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const ParameterTable table = parameters_of(machines[i]);
      for (std::size_t j = 0; j < problem.costs.size(); ++j) {
        const Assignment assignment = problem.costs[j]->unknown.with(values[i][j]);
        table.at(assignment.key).assign({assignment.value});
      }
      for (const Row* row : problem.sample.rows) runs.push_back({row, &machines[i]});
    }
    const Column seconds = trials_.seconds_of(runs);
    std::vector<Column> times;
    const auto count = std::ssize(problem.sample.rows);
    for (auto next = seconds.begin(); next != seconds.end(); next += count)
      times.emplace_back(next, next + count);
    return times;
  }

  Posterior::Point point_of(const Problem& problem) {
    Posterior::Point point;
    for (const JobCost* cost : problem.costs) point.values.push_back(cost->unknown.guess);
    point.times = times_of(problem, machine_, {point.values}).front();
    return point;
  }

  std::vector<Column> descend(const Problem& problem, const Machine& machine,
                              Posterior::Point& point, int steps) {
    return problem.posterior().descend(point, steps, [&](const std::vector<Column>& values) {
      return times_of(problem, machine, values);
    });
  }

  void adopt(const Problem& problem, const Posterior::Point& point) {
    for (std::size_t j = 0; j < problem.costs.size(); ++j) {
      problem.costs[j]->unknown.guess = point.values[j];
      set(machine_, problem.costs[j]->unknown.with(point.values[j]));
    }
  }

  static std::vector<std::string> neighbours_of(const JobChoice& choice) {
    const auto amount = [](const std::string& text) { return parse_bytes(text); };
    const auto place = std::ranges::lower_bound(choice.values, amount(choice.value), {}, amount) -
                       choice.values.begin();
    if (choice.reach == 0) return {};
    return {choice.values.begin() + std::max<std::ptrdiff_t>(place - choice.reach, 0),
            choice.values.begin() + std::min(place + choice.reach + 1, std::ssize(choice.values))};
  }

  /// Each value gets `steps` to find costs of its own. The present one stays unless another is
  /// clearly better.
  void improve(JobChoice& choice, const std::vector<std::string>& values, const Problem& problem,
               Posterior::Point& point, int steps) {
    const Posterior posterior = problem.posterior();
    const Posterior::Point start = point;
    const double scatter = posterior.scatter_at(start);
    double to_beat = 0.98 * posterior.loss(start, scatter) - 1;
    const std::string present = choice.value;
    for (const std::string& value : values) {
      if (parse_bytes(value) == parse_bytes(present)) continue;
      Machine machine = machine_;
      set(machine, {choice.key, value});
      Posterior::Point rival{start.values, times_of(problem, machine, {start.values}).front()};
      if (rival.times == start.times) continue;
      shown_.insert(choice.key);
      descend(problem, machine, rival, steps);
      if (posterior.loss(rival, scatter) >= to_beat) continue;
      to_beat = posterior.loss(rival, scatter);
      point = std::move(rival);
      choice.value = value;
    }
    set(machine_, {choice.key, choice.value});
  }

  /// A shared resource has no effect until it is the bottleneck, so no slope leads there, or away.
  /// Several may explain the same rows, so the one that does so best goes first.
  void look_for_bottlenecks(const Problem& problem, Posterior::Point& point) {
    const Posterior posterior = problem.posterior();
    const double scatter = posterior.scatter_at(point);
    std::vector<std::size_t> changed;
    std::vector<Column> values;
    for (std::size_t j = 0; j < problem.costs.size(); ++j) {
      if (!problem.costs[j]->is_shared) continue;
      for (const double factor : {0.25, 2.0, 4.0, 10.0}) {
        changed.push_back(j);
        values.emplace_back(point.values)[j] *= factor;
      }
    }
    const std::vector<Column> times = times_of(problem, machine_, values);
    std::multimap<double, std::size_t> by_loss;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double loss = posterior.loss({values[i], times[i]}, scatter);
      if (loss < posterior.loss(point, scatter)) by_loss.emplace(loss, i);
    }
    std::set<std::size_t> tried;
    for (const auto& [loss, i] : by_loss) {
      if (!tried.insert(changed[i]).second) continue;
      const Posterior::Point rival = with_value(problem, point, changed[i], values[i][changed[i]]);
      if (posterior.loss(rival, scatter) < posterior.loss(point, scatter)) point = rival;
    }
  }

  Posterior::Point with_value(const Problem& problem, Posterior::Point point, std::size_t cost,
                              double value) {
    point.values[cost] = value;
    point.times = times_of(problem, machine_, {point.values}).front();
    return point;
  }

  /// A limit that the rows only just do not reach has a slope, but they fit as well without it.
  /// An optional cost that they can do without is dropped from `point`.
  bool is_demanded(const Problem& problem, Posterior::Point& point, std::size_t cost) {
    const Posterior posterior = problem.posterior();
    const double scatter = posterior.scatter_at(point);
    const Posterior::Point without = with_value(problem, point, cost, point.values[cost] / 1000);
    const double gain =
        posterior.misfit(without.times, scatter) - posterior.misfit(point.times, scatter);
    if (gain >= least_gain_from_cost) return true;
    if (problem.costs[cost]->is_optional) point = without;
    return false;
  }

  /// Two ranks are so cheap that every eager limit can be tried with costs of its own.
  void fit_pairs(Way way) {
    std::vector<std::span<Row>> pairs = series_of(rows_);
    std::erase_if(pairs, [&](std::span<Row> series) {
      const MeasuredCase& measured = *series.front().measured;
      return measured.ranks != 2 || measured.is_within_node() != (way == Way::within_node);
    });
    Problem problem{sample_of(pairs, {pair_effort, pair_effort})};
    for (JobCost& cost : costs_) {
      if (cost.way == way && cost.shows_in_pairs) problem.costs.push_back(&cost);
    }
    if (problem.sample.rows.empty() || problem.costs.empty()) return;
    Posterior::Point point = point_of(problem);
    descend(problem, machine_, point, pair_steps);
    for (JobChoice& choice : choices_) {
      if (choice.way == way && choice.shows_in_pairs)
        improve(choice, choice.values, problem, point, pair_steps);
    }
    adopt(problem, point);
  }

  void choose_algorithms(const SamplingLimits& limits) {
    if (limits.total == 0 || !may_fit_selection(base_.collectives)) return;
    machine_.collectives.selection = fit_selection(machine_, rows_, limits, trials_);
    update_efforts(rows_, machine_);
  }

  Problem whole_problem(std::int64_t effort, std::size_t turn) {
    const std::int64_t cheapest = std::ranges::min_element(rows_, {}, &Row::effort)->effort;
    effort = std::max(effort, cheapest);
    Problem problem{sample_of(series_of(rows_), {.total = effort, .each = effort, .turn = turn})};
    for (JobCost& cost : costs_) problem.costs.push_back(&cost);
    return problem;
  }

  JobFit results(Round last) {
    const Fit fit = last.problem.posterior().as_fit(last.point, last.slopes);
    JobFit found;
    const std::vector<Uncertainty> uncertainties = uncertainties_of(fit);
    for (std::size_t j = 0; j < costs_.size(); ++j) {
      const Unknown& unknown = costs_[j].unknown;
      double influence = 0;
      for (std::size_t i = 0; i < fit.errors.size(); ++i)
        influence = std::max(influence, std::abs(fit.slopes[j][i] * fit.values[j]));
      FittedValues& values = found.of(costs_[j].way);
      // Any other has followed its prior.
      const bool is_shown = costs_[j].is_shared || costs_[j].is_optional
                                ? is_demanded(last.problem, last.point, j)
                                : influence >= 0.05;
      if (is_shown) {
        values.assignments.push_back(unknown.with_rounded(fit.values[j]));
        values.intervals.push_back(unknown.around(fit.values[j], uncertainties[j].margin));
      } else if (!costs_[j].is_optional && is_open(unknown.key)) {
        values.assignments.push_back(unknown.with_rounded(fit.values[j]));
        values.assignments.back().is_assumed = true;
      }
    }
    for (const JobChoice& choice : choices_) {
      if (shown_.contains(choice.key) || is_open(choice.key)) {
        found.of(choice.way)
            .assignments.push_back({choice.key, choice.value, !shown_.contains(choice.key)});
      }
    }
    if (machine_.collectives.selection != base_.collectives.selection)
      found.within_node.assignments.push_back(
          {"collectives.selection", machine_.collectives.selection});
    return found;
  }

  bool is_open(std::string_view key) const {
    const Origin origin = base_.provenance_of(key).origin;
    return origin == Origin::by_default || origin == Origin::assumed ||
           base_.name == default_preset;
  }

  const Machine& base_;
  /// With the values found so far, which the costs also hold as their guesses.
  Machine machine_;
  std::vector<Row> rows_;
  std::vector<JobCost> costs_;
  std::vector<JobChoice> choices_;
  /// The choices that made a difference to some row.
  std::set<std::string_view> shown_;
  Trials trials_;
  /// A sample that the rows alone decide, and its times after the first round.
  Problem common_;
  Posterior::Point first_point_;
};

/// With its own copy of each ping-pong that may be half a round trip, taken as such.
std::vector<Row> with_half_trips(std::vector<Row> rows, std::deque<MeasuredCase>& halves) {
  for (Row& row : rows) {
    if (!may_be_half_trip(*row.measured)) continue;
    halves.emplace_back(*row.measured).messages = 2;
    row.measured = &halves.back();
  }
  return rows;
}

}  // namespace

bool may_be_half_trip(const MeasuredCase& measured) {
  return measured.item.source.file == "pingpong.lua" && measured.messages == 1 &&
         !measured.item.parameters.contains("iterations");
}

bool needs_job_fit(std::span<const Row> rows, const Machine& base) {
  const bool has_typical_costs = base.provenance_of("network.latency").origin == Origin::assumed;
  return std::ranges::any_of(rows, [&](const Row& row) {
    return row.is_undisclosed() || row.measured->ranks_per_node > 2 ||
           (row.call && has_typical_costs);
  });
}

JobFit fit_jobs(const Machine& base, std::span<Row> rows) {
  choose_fitted_rows(rows);
  std::vector<Row> fitted;
  std::ranges::copy_if(rows, std::back_inserter(fitted), &Row::is_fitted);
  const auto begun = [&](const std::vector<Row>& with, std::string_view table) {
    auto fitter = std::make_unique<JobFitter>(base, with, table);
    fitter->begin();
    return fitter;
  };
  const std::string& table = base.collectives.selection;
  std::unique_ptr<JobFitter> best = begun(fitted, table);
  const auto wins = [&](std::unique_ptr<JobFitter> rival) {
    if (getenv("DBG")) fmt::print(stderr, "gain {}\n", rival->gain_over(*best));
    if (rival->gain_over(*best) < least_gain_from_rival) return false;
    best = std::move(rival);
    return true;
  };

  std::deque<MeasuredCase> halves;
  const std::vector<Row> halved = with_half_trips(fitted, halves);
  const bool has_calls =
      std::ranges::any_of(fitted, [](const Row& row) { return row.call.has_value(); });
  const bool has_half_trips = has_calls && !halves.empty() && wins(begun(halved, table));
  if (may_fit_selection(base.collectives) && !is_forced(base, "collectives.selection") &&
      std::ranges::any_of(fitted, &Row::is_undisclosed)) {
    for (const std::string_view version : other_versions_of(table))
      wins(begun(has_half_trips ? halved : fitted, version));
  }
  JobFit fit = best->finish();
  fit.has_half_trips = has_half_trips;
  return fit;
}

}  // namespace tryst
