#include "validate/fitting/job/size_ranges.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <numeric>
#include <set>

namespace tryst {
namespace {

/// Beyond this, a row is odd whatever the algorithm.
constexpr double largest_error = 1;
/// What another candidate must gain over the table on each row, and a change on each job.
constexpr double handicap = 0.04;
constexpr double change_cost = 0.22;

/// A wrong cost shifts the errors of all jobs alike, and a wrong algorithm does not. So the change
/// since the next smaller job counts again.
double misfit(const std::vector<Evidence>& evidence, const Evidence& call, std::size_t candidate) {
  const std::optional<double> error = call.errors[candidate];
  if (!error) return 4 * largest_error * call.weight;
  double sum =
      call.weight * (std::min(std::abs(*error), largest_error) + (candidate > 0 ? handicap : 0));
  if (!call.smaller) return sum;
  const Evidence& smaller = evidence[*call.smaller];
  if (const std::optional<double> before = smaller.errors[candidate])
    sum += smaller.weight * std::min(std::abs(*error - *before), largest_error);
  return sum;
}

/// Where a range may end, and the calls up to there.
struct RangeEnd {
  Bytes last;
  bool is_by_total = false;
  /// Of each job.
  std::vector<int> calls;
  /// Of those calls together, under each candidate.
  std::vector<double> misfits;

  int count() const { return std::reduce(calls.begin(), calls.end()); }
  bool holds(const RangeEnd& other) const {
    return std::ranges::equal(calls, other.calls, std::greater_equal());
  }
};

/// By rising counts of calls, from none to all.
std::vector<RangeEnd> range_ends(const std::vector<Evidence>& evidence, bool may_go_by_total) {
  std::map<Rank, std::size_t> jobs;
  for (const Evidence& call : evidence) jobs.try_emplace(call.ranks, jobs.size());
  std::vector<RangeEnd> ends{{.calls = std::vector<int>(jobs.size()),
                              .misfits = std::vector<double>(evidence.front().errors.size())}};
  std::set<std::vector<int>> seen;
  for (const bool is_by_total : {false, true}) {
    if (is_by_total && !may_go_by_total) break;
    std::map<Bytes, std::vector<const Evidence*>> by_size;
    for (const Evidence& call : evidence)
      by_size[is_by_total ? call.size * call.ranks : call.size].push_back(&call);
    RangeEnd end = ends.front();
    end.is_by_total = is_by_total;
    for (const auto& [size, calls] : by_size) {
      end.last = size;
      for (const Evidence* call : calls) {
        ++end.calls[jobs.at(call->ranks)];
        for (std::size_t candidate = 0; candidate < end.misfits.size(); ++candidate)
          end.misfits[candidate] += misfit(evidence, *call, candidate);
      }
      if (seen.insert(end.calls).second) ends.push_back(end);
    }
  }
  std::ranges::stable_sort(ends, {}, &RangeEnd::count);
  return ends;
}

struct RangePath {
  double misfit = std::numeric_limits<double>::infinity();
  std::vector<SizeRange> ranges;
  int calls_by_table = 0;
};

/// By dynamic programming: the best ranges up to each end in turn.
RangePath best_path(const std::vector<RangeEnd>& ends, std::size_t first_candidate) {
  const double cost_of_range = change_cost * static_cast<double>(ends.front().calls.size());
  std::vector<RangePath> paths(ends.size());
  paths.front().misfit = 0;
  for (std::size_t to = 1; to < ends.size(); ++to) {
    const RangeEnd& end = ends[to];
    for (std::size_t from = 0; from < to; ++from) {
      if (!end.holds(ends[from])) continue;
      for (std::size_t candidate = first_candidate; candidate < end.misfits.size(); ++candidate) {
        const double misfit = paths[from].misfit + end.misfits[candidate] -
                              ends[from].misfits[candidate] +
                              cost_of_range * (end.is_by_total ? 1.2 : 1);
        if (misfit >= paths[to].misfit) continue;
        paths[to] = paths[from];
        paths[to].misfit = misfit;
        paths[to].ranges.push_back({candidate, end.last, end.is_by_total});
        if (candidate == 0) paths[to].calls_by_table += end.count() - ends[from].count();
      }
    }
  }
  return paths.back();
}

}  // namespace

std::vector<SizeRange> best_ranges(const std::vector<Evidence>& evidence, bool may_go_by_total) {
  if (evidence.empty()) return {};
  const std::vector<RangeEnd> ends = range_ends(evidence, may_go_by_total);
  const RangePath with_table = best_path(ends, 0);
  if (std::int64_t{2} * with_table.calls_by_table >= std::ssize(evidence)) return with_table.ranges;
  return best_path(ends, 1).ranges;
}

}  // namespace tryst
