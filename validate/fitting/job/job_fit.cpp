#include "validate/fitting/job/job_fit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "machine/machine_file.hpp"
#include "machine/settings.hpp"
#include "validate/calibration/uncertainty.hpp"
#include "validate/fitting/costs/cost_problem.hpp"
#include "validate/fitting/costs/gpu_costs.hpp"
#include "validate/fitting/job/candidates.hpp"
#include "validate/fitting/job/selection_fit.hpp"

namespace tryst {
namespace {

constexpr std::int64_t most_fitted_effort = 450'000;
constexpr std::int64_t pair_effort = 20'000;
constexpr int pair_steps = 3;
/// Another reading of the rows must gain as much as several that were far off, and are then right.
constexpr double least_gain_from_halves = 8;
constexpr double least_gain_from_version = 1;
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
constexpr std::array fit_rounds{FitRound{{}, 130'000, 2},
                                FitRound{{1'000'000, 150'000, 2}, 160'000, 1},
                                FitRound{{1'500'000, 150'000, 2}, 220'000, 2},
                                FitRound{{2'500'000, most_fitted_effort, 2}, 360'000, 2}};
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
      series[i].weight =
          ranks == 2 ? 1.5 : std::max(1.5 * std::sqrt(1.0 * ranks / *sizes.rbegin()), 0.75);
    }
  }
  if (std::ranges::none_of(rows, &Row::is_fitted))
    std::ranges::min_element(rows, {}, &Row::effort)->is_fitted = true;
}

/// Until the algorithms are chosen, the rows that few of them could explain count most.
void favour_certain_algorithms(std::vector<Representative>& sample) {
  double before = 0;
  double after = 0;
  for (auto& [row, weight] : sample) {
    if (!row->is_undisclosed()) continue;
    const auto rivals = std::ranges::count_if(
        likely_algorithms(row->call->kind),
        [&](const LikelyAlgorithm& of) { return of.suits(row->size, row->measured->ranks); });
    before += weight;
    weight /= static_cast<double>(std::max<std::ptrdiff_t>(rivals, 2));
    after += weight;
  }
  for (auto& [row, weight] : sample) {
    if (row->is_undisclosed()) weight *= before / after;
  }
}

bool is_on_host(const std::vector<Row>& rows) {
  return rows.front().measured->path() == DataPath::host;
}

class JobFitter {
 public:
  /// Fits the pairs and the first round. `table` is the library's, where `base` leaves its version
  /// open.
  JobFitter(const Machine& base, std::vector<Row> rows, std::string_view table)
      : base_(base),
        machine_(base),
        rows_(std::move(rows)),
        costs_((is_on_host(rows_) ? job_costs : gpu_costs)(base, rows_)),
        choices_((is_on_host(rows_) ? job_choices : gpu_choices)(base, rows_)),
        common_(sample_within(fit_rounds[2].sample_effort), all_costs(), trials_) {
    machine_.collectives.selection = table;
    update_efforts(rows_, machine_);
    // Nobody hears the runs' warnings, and those about where values came from take time.
    machine_.provenance.clear();
    for (JobCost& cost : costs_) {
      cost.unknown.guess = cost.prior.value;
      set(machine_, cost.unknown.with(cost.prior.value));
    }
    for (const JobChoice& choice : choices_) set(machine_, {choice.key, choice.value});
    for (const Way way : {Way::within_node, Way::between_nodes}) fit_pairs(way);
    fit_round(0);
    first_point_ = common_.point_on(machine_);
  }

  /// How much better than `other` it has begun, on the same sample of the same rows.
  double gain_over(const JobFitter& other) const {
    const Posterior& posterior = common_.posterior();
    const Point& own = first_point_;
    const Point& rival = other.first_point_;
    // Neither fit is finished, so small errors tell nothing yet.
    const double scatter =
        std::max(std::min(posterior.scatter_at(own), posterior.scatter_at(rival)), 0.2);
    return posterior.loss(rival, scatter) - posterior.loss(own, scatter);
  }

  JobFit finish() {
    for (std::size_t turn = 1;; ++turn) {
      const std::string earlier = machine_.collectives.selection;
      const Round last = fit_round(turn);
      const bool is_settled = machine_.collectives.selection == earlier;
      const bool is_done = turn + 1 < fit_rounds.size()
                               ? turn > 1 && is_settled && last.problem.row_count() == rows_.size()
                               : is_settled || trials_.effort() > most_effort_to_repeat;
      if (is_done || turn + 1 == most_rounds) return results(last);
    }
  }

 private:
  using Point = Posterior::Point;

  struct Round {
    CostProblem problem;
    Point point;
    std::vector<Posterior::Column> slopes;
  };

  static void set(Machine& machine, const Assignment& assignment) {
    parameters_of(machine).at(assignment.key).assign({assignment.value});
  }

  std::vector<JobCost*> all_costs() {
    std::vector<JobCost*> all;
    all.reserve(costs_.size());
    for (JobCost& cost : costs_) all.push_back(&cost);
    return all;
  }

  std::vector<Representative> sample_within(std::int64_t effort) const {
    std::vector<const Row*> all;
    all.reserve(rows_.size());
    for (const Row& row : rows_) all.push_back(&row);
    return representatives_of(all, effort);
  }

  /// Two ranks are so cheap that every eager limit can be tried with costs of its own.
  void fit_pairs(Way way) {
    std::vector<const Row*> pairs;
    for (const Row& row : rows_) {
      if (row.measured->ranks == 2 && row.measured->is_within_node() == (way == Way::within_node))
        pairs.push_back(&row);
    }
    std::vector<JobCost*> costs = all_costs();
    std::erase_if(costs, [&](const JobCost* of) { return of->way != way || !of->shows_in_pairs; });
    if (pairs.empty() || costs.empty()) return;
    const CostProblem problem(representatives_of(pairs, pair_effort), costs, trials_);
    Point point = problem.point_on(machine_);
    problem.descend(machine_, point, pair_steps);
    for (JobChoice& choice : choices_) {
      if (choice.way != way || !choice.shows_in_pairs) continue;
      improve(choice, choice.values, problem, point, pair_steps);
      // Whole jobs would move it far, to make up for a wrong algorithm.
      if (shown_.contains(choice.key)) choice.values = neighbours_of(choice, 1);
    }
    problem.adopt(point, machine_);
  }

  Round fit_round(std::size_t turn) {
    const FitRound& round = fit_rounds[std::min(turn, fit_rounds.size() - 1)];
    choose_algorithms(round.selection);
    std::vector<Representative> sample = sample_within(round.sample_effort);
    if (turn == 0) favour_certain_algorithms(sample);
    const CostProblem problem(sample, all_costs(), trials_);
    Point point = problem.point_on(machine_);
    const bool searches = turn + 1 < fit_rounds.size();
    if (searches) problem.look_for_bottlenecks(machine_, point);
    for (JobChoice& choice : choices_) {
      if (searches && (turn > 0 || choice.is_masked))
        improve(choice, neighbours_of(choice, choice.reach), problem, point,
                choice.is_masked && turn == 1 ? 1 : 0);
    }
    const auto slopes = problem.descend(machine_, point, round.steps);
    problem.adopt(point, machine_);
    return {problem, point, slopes};
  }

  void choose_algorithms(const SamplingLimits& limits) {
    if (limits.total == 0 || !may_fit_selection(base_.collectives)) return;
    machine_.collectives.selection = fit_selection(machine_, rows_, limits, trials_);
    update_efforts(rows_, machine_);
  }

  static std::vector<std::string> neighbours_of(const JobChoice& choice, std::ptrdiff_t reach) {
    if (choice.is_unordered) return choice.values;
    const auto amount = [](const std::string& text) { return parse_bytes(text); };
    const auto place = std::ranges::lower_bound(choice.values, amount(choice.value), {}, amount) -
                       choice.values.begin();
    if (reach == 0) return {};
    return {choice.values.begin() + std::max<std::ptrdiff_t>(place - reach, 0),
            choice.values.begin() + std::min(place + reach + 1, std::ssize(choice.values))};
  }

  /// Each value gets `steps` to find costs of its own. The present one stays unless another is
  /// clearly better.
  void improve(JobChoice& choice, const std::vector<std::string>& values,
               const CostProblem& problem, Point& point, int steps) {
    const Posterior& posterior = problem.posterior();
    const Point start = point;
    const double scatter = posterior.scatter_at(start);
    double to_beat = 0.995 * posterior.loss(start, scatter) - 1;
    const std::string present = choice.value;
    for (const std::string& value : values) {
      if (choice.is_unordered ? value == present : parse_bytes(value) == parse_bytes(present))
        continue;
      Machine machine = machine_;
      set(machine, {choice.key, value});
      Point rival = problem.point_on(machine, start.values);
      if (rival.times == start.times) continue;
      shown_.insert(choice.key);
      problem.descend(machine, rival, steps);
      if (posterior.loss(rival, scatter) >= to_beat) continue;
      to_beat = posterior.loss(rival, scatter);
      point = std::move(rival);
      choice.value = value;
    }
    set(machine_, {choice.key, choice.value});
  }

  void add_costs(Round last, JobFit& found) const {
    const Fit fit = last.problem.posterior().as_fit(last.point, last.slopes);
    const std::vector<Uncertainty> uncertainties = uncertainties_of(fit);
    for (std::size_t j = 0; j < costs_.size(); ++j) {
      const JobCost& cost = costs_[j];
      double influence = 0;
      for (std::size_t i = 0; i < fit.errors.size(); ++i)
        influence = std::max(influence, std::abs(fit.slopes[j][i] * fit.values[j]));
      // A cost that is a small part of every time has followed its prior.
      bool is_shown = influence >= 0.05;
      if (is_shown && (cost.is_shared || cost.is_optional))
        is_shown = last.problem.needs(machine_, last.point, j);
      if (!is_shown && (cost.is_optional || !is_open(cost.unknown.key))) continue;
      FittedValues& values = found.of(cost.way);
      values.assignments.push_back(cost.unknown.with_rounded(fit.values[j]));
      values.assignments.back().is_assumed = !is_shown;
      if (is_shown)
        values.intervals.push_back(cost.unknown.around(fit.values[j], uncertainties[j].margin));
    }
  }

  JobFit results(const Round& last) const {
    JobFit found;
    add_costs(last, found);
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
  CostProblem common_;
  Point first_point_;
};

/// Whether the long ping-pongs between nodes, as whole round trips, are too fast for one NIC.
/// Nothing if there are none, or the NIC's rate is not known.
std::optional<bool> outruns_link(const std::vector<Row>& rows, const Machine& base) {
  std::optional<bool> outruns;
  if (!is_given(base, "network.injection_bandwidth")) return outruns;
  for (const Row& row : rows) {
    if (!may_be_half_trip(*row.measured) || row.measured->is_within_node() || row.size < 1_MiB)
      continue;
    const Time on_the_wire = row.size * 2 / base.network.injection_bandwidth;
    outruns = outruns.value_or(false) || row.measured->timing().median < on_the_wire.scaled(0.95);
  }
  return outruns;
}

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
    return std::make_unique<JobFitter>(base, with, table);
  };
  const std::string& table = base.collectives.selection;
  std::unique_ptr<JobFitter> best = begun(fitted, table);
  const auto wins = [&](std::unique_ptr<JobFitter> rival, double least_gain) {
    if (rival->gain_over(*best) < least_gain) return false;
    best = std::move(rival);
    return true;
  };

  std::deque<MeasuredCase> halves;
  const std::vector<Row> halved = with_half_trips(fitted, halves);
  const bool has_calls =
      std::ranges::any_of(fitted, [](const Row& row) { return row.call.has_value(); });
  // Other work is often slower than a ping-pong suggests, so that alone is weak evidence.
  const std::optional<bool> outruns = outruns_link(fitted, base);
  const bool has_half_trips =
      has_calls && !halves.empty() && outruns != false &&
      wins(begun(halved, table), least_gain_from_halves * (outruns ? 1 : 2));
  // Many sites still run an Open MPI from before 4.1, which chose quite other algorithms.
  if (table == "openmpi" && may_fit_selection(base.collectives) &&
      !is_forced(base, "collectives.selection") &&
      std::ranges::any_of(fitted, &Row::is_undisclosed)) {
    wins(begun(has_half_trips ? halved : fitted, "openmpi3"), least_gain_from_version);
  }
  JobFit fit = best->finish();
  fit.has_half_trips = has_half_trips;
  return fit;
}

}  // namespace tryst
