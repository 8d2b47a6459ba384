#include "validate/fitting/job/selection_fit.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "collectives/selection/table.hpp"
#include "sim/parallel.hpp"
#include "sim/text.hpp"
#include "validate/fitting/job/candidates.hpp"
#include "validate/fitting/job/size_ranges.hpp"

namespace tryst {
namespace {

/// The machine's table without its rules for `refitted`, and with `rules` ahead of the rest.
std::string table_with(const CollectiveConfig& config, const std::set<std::string_view>& refitted,
                       std::string_view rules) {
  std::string head = config.holds_table() ? "" : "format 1\nextends " + config.selection + "\n";
  std::string kept;
  if (config.holds_table()) {
    for (const std::string_view line : split_lines(config.selection)) {
      const std::vector<std::string_view> words = split_words(line);
      if (words.empty() || refitted.contains(words.front())) continue;
      (words.front() == "format" || words.front() == "extends" ? head : kept) +=
          fmt::format("{}\n", line);
    }
  }
  return fmt::format("{}{}{}", head, rules, kept);
}

/// An inner call passes over the rule of two levels, and takes the next.
std::string rules_of(CollectiveKind kind, std::string_view conditions,
                     const LikelyAlgorithm& algorithm) {
  std::string rules;
  for (const std::string_view label : {algorithm.label, algorithm.among_nodes}) {
    if (!label.empty()) rules += fmt::format("{}{} {}\n", name_of(kind), conditions, label);
  }
  return rules;
}

/// Seconds by size.
using TimeCurve = std::map<Bytes, double>;

/// Between two sizes, a time is close to linear.
double time_at(const TimeCurve& curve, Bytes size) {
  const auto bytes = [](Bytes of) { return std::max(static_cast<double>(of.count()), 1.0); };
  const auto above = curve.lower_bound(size);
  if (above == curve.begin()) return above->second;
  const auto& [low, seconds] = *std::prev(above);
  if (above == curve.end()) return seconds * bytes(size) / bytes(low);
  return std::lerp(seconds, above->second,
                   (bytes(size) - bytes(low)) / std::max(bytes(above->first) - bytes(low), 1.0));
}

/// One algorithm on those rows of one series for which it is likely.
struct Attempt {
  std::span<Row> rows;
  std::size_t candidate = 0;
  const Machine* machine = nullptr;
  /// Empty if no row was affordable.
  TimeCurve curve;

  Rank ranks() const { return rows.front().measured->ranks; }
};

/// Few sizes of a large job are affordable. Between them it takes the steps and bends of `guide`,
/// the same algorithm on a smaller job.
void fill_in(Attempt& attempt, const TimeCurve& guide) {
  const TimeCurve simulated = attempt.curve;
  TimeCurve as_coarse;
  for (const auto& [size, seconds] : simulated) as_coarse[size] = time_at(guide, size);
  for (const Row& row : attempt.rows) {
    attempt.curve[row.size] =
        time_at(simulated, row.size) * time_at(guide, row.size) / time_at(as_coarse, row.size);
  }
}

/// The attempts ascend by their ranks.
void simulate(std::vector<Attempt>& attempts, const SamplingLimits& limits, Trials& trials) {
  std::vector<std::vector<std::int64_t>> efforts(attempts.size());
  for_each_in_parallel(attempts.size(), [&](std::size_t i) {
    for (const Row& row : attempts[i].rows)
      efforts[i].push_back(effort_of(row, *attempts[i].machine));
  });
  const auto sample = spread_sample(efforts, limits);
  std::deque<Row> rows;
  std::vector<FitTrial> runs;
  for (std::size_t i = 0; i < attempts.size(); ++i) {
    for (const std::size_t member : sample[i]) {
      rows.emplace_back(attempts[i].rows[member]).effort = efforts[i][member];
      runs.push_back({&rows.back(), attempts[i].machine});
    }
  }
  const std::vector<double> seconds = trials.seconds_of(runs);
  auto next = seconds.begin();
  std::map<std::pair<std::string_view, std::size_t>, const TimeCurve*> guides;
  for (std::size_t i = 0; i < attempts.size(); ++i) {
    Attempt& attempt = attempts[i];
    for (const std::size_t member : sample[i]) attempt.curve[attempt.rows[member].size] = *next++;
    const Row& first = attempt.rows.front();
    if (attempt.curve.empty() || first.measured->is_within_node()) continue;
    const TimeCurve*& guide = guides[{first.family, attempt.candidate}];
    if (guide != nullptr) fill_in(attempt, *guide);
    guide = &attempt.curve;
  }
}

/// A row counts only if every candidate that is likely for it could be tried.
std::vector<Evidence> evidence_for(CollectiveKind kind, const std::vector<Attempt>& attempts) {
  using Errors = std::vector<std::optional<double>>;
  const std::size_t candidates = likely_algorithms(kind).size();
  std::map<const Row*, Errors> errors;
  std::set<const Row*> untried;
  for (const Attempt& attempt : attempts) {
    if (attempt.rows.front().call->kind != kind) continue;
    for (const Row& row : attempt.rows) {
      if (attempt.curve.empty()) {
        untried.insert(&row);
        continue;
      }
      errors.try_emplace(&row, candidates).first->second[attempt.candidate] =
          std::log(time_at(attempt.curve, row.size) / row.measured->timing().median.seconds());
    }
  }
  std::vector<const Row*> rows;
  for (const auto& [row, own] : errors) {
    if (!untried.contains(row)) rows.push_back(row);
  }
  const auto call_of = [](const Row* row) { return std::tie(row->family, row->size); };
  std::ranges::stable_sort(
      rows, {}, [&](const Row* row) { return std::pair(call_of(row), row->measured->ranks); });
  std::vector<Evidence> all;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    all.push_back({rows[i]->size, rows[i]->measured->ranks, errors.at(rows[i]), rows[i]->weight});
    if (i > 0 && call_of(rows[i - 1]) == call_of(rows[i])) all.back().smaller = i - 1;
  }
  return all;
}

std::string rules_for(CollectiveKind kind, const std::vector<Evidence>& evidence) {
  // Libraries choose the others by the size of a vector or of a block.
  const bool may_go_by_total =
      kind == CollectiveKind::allgather || kind == CollectiveKind::reduce_scatter;
  const std::vector<SizeRange> ranges = best_ranges(evidence, may_go_by_total);
  const auto bound = [](const SizeRange& range, std::string_view sign) {
    return fmt::format(" {}{}{}", range.is_by_total ? "total" : "size", sign,
                       to_exact_string(range.last));
  };
  const std::vector<LikelyAlgorithm> candidates = likely_algorithms(kind);
  std::string rules;
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const LikelyAlgorithm& algorithm = candidates[ranges[i].candidate];
    const std::string from = i > 0 ? bound(ranges[i - 1], ">") : "";
    const bool is_last = i + 1 == ranges.size();
    rules += rules_of(kind, is_last ? from : from + bound(ranges[i], "<="), algorithm);
    if (is_last || !ranges[i].is_by_total) continue;
    // A large job reaches that total with blocks too short for the next algorithm.
    const Bytes least = candidates[ranges[i + 1].candidate].least;
    if (least > (i > 0 && !ranges[i - 1].is_by_total ? ranges[i - 1].last : 0_B))
      rules += rules_of(kind, fmt::format("{} size<{}", from, to_exact_string(least)), algorithm);
  }
  return rules;
}

}  // namespace

bool may_fit_selection(const CollectiveConfig& config) {
  return config.variables.empty() &&
         (config.holds_table() || coll::built_in_table(config.selection));
}

std::string fit_selection(const Machine& machine, std::span<Row> rows, const SamplingLimits& limits,
                          Trials& trials) {
  std::set<CollectiveKind> kinds;
  std::set<std::string_view> names;
  std::deque<Machine> machines;
  std::vector<Attempt> attempts;
  for (const std::span<Row> series : series_of(rows)) {
    if (!series.front().is_undisclosed()) continue;
    const CollectiveKind kind = series.front().call->kind;
    const std::vector<LikelyAlgorithm> candidates = likely_algorithms(kind);
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      const auto suits = [&](const Row& row) {
        return candidates[i].suits(row.size, row.measured->ranks);
      };
      const auto first = std::ranges::find_if(series, suits);
      const std::span<Row> likely(first, std::find_if_not(first, series.end(), suits));
      if (likely.empty()) continue;
      kinds.insert(kind);
      names.insert(name_of(kind));
      machines.emplace_back(machine).collectives.selection =
          table_with(machine.collectives, {name_of(kind)}, rules_of(kind, "", candidates[i]));
      attempts.push_back({likely, i, &machines.back()});
    }
  }
  std::ranges::stable_sort(attempts, {}, &Attempt::ranks);
  simulate(attempts, limits, trials);

  std::string rules;
  for (const CollectiveKind kind : kinds) rules += rules_for(kind, evidence_for(kind, attempts));
  if (rules.empty() && !machine.collectives.holds_table()) return machine.collectives.selection;
  return table_with(machine.collectives, names, rules);
}

}  // namespace tryst
