#include "study/skeleton/laws/statement_laws.hpp"

#include <algorithm>
#include <cmath>

namespace tryst::skeleton {
namespace {

class LawFitter {
 public:
  LawFitter(std::span<const Grid> grids, const Shapes& shapes) : grids_(grids), shapes_(shapes) {
    // A run that lacks an axis skips calls, and so has its compute in other places.
    const Axes all = grids.back().long_axes();
    const auto is_whole = [&](const Grid& grid) { return grid.long_axes() == all; };
    const bool has_enough = std::ranges::count_if(grids, is_whole) >= 3;
    for (const Grid& grid : grids) tells_times_.push_back(!has_enough || is_whole(grid));
  }

  /// `block` tells how often the block that the statement is in ran.
  Laws laws_of(const Statement& statement, const std::vector<Sample>& block) const {
    const std::vector<Sample>& own = statement.samples;
    const Axes all = grids_.back().all_axes();
    const auto time = [&](const std::vector<Sample>& runs, const auto& total) {
      return fit_law(means(own, runs, total, Quantity::time), Quantity::time, all);
    };
    Laws laws{
        .compute = time(block, [](const Sample& sample) { return sample.work.mean; }),
        .root_compute = time(block, [](const Sample& sample) { return sample.work.root_extra; }),
        .pass_compute = time(own, [](const Sample& sample) { return sample.pass_compute; })};
    if (const Work& work = own.back().work; work.mean > 0) {
      laws.spread = std::sqrt(work.variance * block.back().runs) / work.mean;
    }
    const Shape::Kind kind = shapes_[statement.token.shape].kind;
    if (statement.is_call() && kind != Shape::Kind::receive && kind != Shape::Kind::wait) {
      laws.bytes = fit_law(means(own, own, [](const Sample& sample) { return sample.bytes; }),
                           Quantity::size, all & ~axes_of(statement.token.to.offset));
    }
    return laws;
  }

  /// A law must hold closely. Otherwise the count is the program's own affair, as when a solver
  /// iterates until it converges, and that of the largest trace is kept.
  Law passes_of(const Statement& begin, const Statement& end) const {
    constexpr double tolerance = 0.1;
    std::vector<Observation> counts =
        means(end.samples, begin.samples, [](const Sample& sample) { return sample.runs; });
    const Law fixed{.constant = static_cast<double>(begin.passes)};
    if (counts.empty() || counts.back().value != fixed.constant) return fixed;
    const Law law = fit_law(counts, Quantity::count, grids_.back().all_axes());
    const bool holds = std::ranges::all_of(counts, [&](const Observation& count) {
      return std::abs(law.at(count.grid) - count.value) <= tolerance * count.value;
    });
    return holds && !law.is_constant() ? law : fixed;
  }

 private:
  std::vector<Observation> means(const std::vector<Sample>& totals, const std::vector<Sample>& runs,
                                 const auto& total_of, Quantity quantity = Quantity::size) const {
    std::vector<Observation> observations;
    for (std::size_t trace = 0; trace < grids_.size(); ++trace) {
      if (runs[trace].runs == 0 || (quantity == Quantity::time && !tells_times_[trace])) continue;
      observations.push_back({grids_[trace], total_of(totals[trace]) / runs[trace].runs});
    }
    return observations;
  }

  std::span<const Grid> grids_;
  const Shapes& shapes_;
  std::vector<bool> tells_times_;
};

}  // namespace

std::vector<Laws> fit_laws(const Outline& outline, std::span<const Grid> grids,
                           const Shapes& shapes) {
  const LawFitter fitter(grids, shapes);
  const std::vector<std::size_t> others = other_ends(outline);
  const std::vector<Sample> once(grids.size(), {.runs = 1});
  std::vector<const std::vector<Sample>*> blocks{&once};
  std::vector<Laws> laws;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Statement& statement = outline[i];
    laws.push_back(fitter.laws_of(statement, *blocks.back()));
    if (statement.passes > 0) laws.back().passes = fitter.passes_of(statement, outline[others[i]]);
    if (statement.begins_block()) blocks.push_back(&outline[others[i]].samples);
    if (statement.ends_block()) blocks.pop_back();
  }
  return laws;
}

}  // namespace tryst::skeleton
